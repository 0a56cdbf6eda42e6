// Stands in for the parts of Unity's API that the capture script uses, so that a compiler can check its types.

namespace UnityEngine
{
    public enum AnisotropicFiltering { Enable }
    public enum CameraClearFlags { SolidColor }
    public enum ColorSpace { Linear }
    public enum FilterMode { Point, Bilinear, Trilinear }
    public enum RenderTextureFormat { ARGB32 }
    public enum RenderTextureReadWrite { sRGB }
    public enum TextureFormat { RGB24, RGBA32, RGBAFloat }
    public enum TextureWrapMode { Repeat }
    public struct Rect { public Rect(float x, float y, float width, float height) {} }
    public struct Vector3 { public float x, y, z; }
    public struct Vector4 { public Vector4(float x, float y, float z, float w) {} }
    public class WaitForEndOfFrame {}
    public class RequireComponent : System.Attribute { public RequireComponent(System.Type type) {} }
    public class MonoBehaviour { public T GetComponent<T>() => default(T); }
    public class Material { public void SetTexture(string name, Texture value) {} public int renderQueue; }
    public class Renderer { public Material material; public int sortingOrder; }
    public static class Debug { public static void Log(object message) {} }
    public static class Shader { public static void SetGlobalVector(string name, Vector4 value) {} }
    public static class ImageConversion { public static byte[] EncodeToPNG(this Texture2D texture) => null; }
    public class Texture { public FilterMode filterMode; public TextureWrapMode wrapModeU, wrapModeV; public int anisoLevel; }

    public struct Color
    {
        public Color(float r, float g, float b) {}
        public Color gamma => this;
        public Color linear => this;
        public static Color operator +(Color a, Color b) => a;
        public static Color operator /(Color a, float b) => a;
    }

    public static class QualitySettings
    {
        public static ColorSpace activeColorSpace { get; }
        public static AnisotropicFiltering anisotropicFiltering;
        public static int globalTextureMipmapLimit;
    }

    public class Camera
    {
        public bool allowHDR, allowMSAA;
        public CameraClearFlags clearFlags;
        public Color backgroundColor;
        public RenderTexture targetTexture;
    }

    public class RenderTexture : Texture
    {
        public static RenderTexture active;
        public int antiAliasing;
        public RenderTexture(int width, int height, int depth, RenderTextureFormat format, RenderTextureReadWrite space) {}
    }

    public class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat format, int mipCount, bool linear) {}
        public void Apply(bool updateMipmaps) {}
        public Color GetPixel(int x, int y) => default(Color);
        public void SetPixel(int x, int y, Color color) {}
        public void LoadRawTextureData(byte[] data) {}
        public void ReadPixels(Rect source, int x, int y) {}
    }
}

namespace UnityEngine.Rendering
{
    public enum RenderQueue { Transparent }
}

namespace UnityEngine.Rendering.Universal
{
    public enum AntialiasingMode { None }

    public class UniversalAdditionalCameraData
    {
        public bool renderShadows, renderPostProcessing, dithering;
        public AntialiasingMode antialiasing;
    }

    public static class CameraExtensions
    {
        public static UniversalAdditionalCameraData GetUniversalAdditionalCameraData(this Camera camera) => null;
    }
}
