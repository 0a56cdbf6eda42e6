// Saves one frame with the settings that a comparison needs. Put it on the camera, and press Play.
// Not yet run in Unity.

using System;
using System.Collections;
using System.IO;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

[RequireComponent(typeof(Camera))]
public class GoldrastCapture : MonoBehaviour
{
    public enum Filter { Trilinear, Bilinear, Nearest }

    // An exported texture, and where it goes. Unity's importer would compress it and make its own mips.
    [Serializable]
    public struct Map
    {
        public Material material;
        public string property;
        public string ddsFile;
        public Filter filter;
        public TextureWrapMode wrapU, wrapV;
        public int anisotropy;
    }

    public int width = 1280;
    public int height = 720;
    public bool fourSamples;
    // 1, 2, 4 or 8.
    public int supersample = 1;
    public float time;
    public Vector3 linearBackground;
    public Map[] maps = new Map[0];
    // What blends, in the order of the draws in frame.json. Unity would sort it by its own rule.
    public Renderer[] blendedInOrder = new Renderer[0];
    public string output = "capture.png";

    IEnumerator Start()
    {
        if (QualitySettings.activeColorSpace != ColorSpace.Linear)
            throw new InvalidOperationException("Set Project Settings > Player > Color Space to Linear.");
        QualitySettings.anisotropicFiltering = AnisotropicFiltering.Enable;
        QualitySettings.globalTextureMipmapLimit = 0;
        Shader.SetGlobalVector("_GoldrastTime", new Vector4(time, 1, 0, 0));
        foreach (Map map in maps)
            map.material.SetTexture(map.property, Load(map));
        for (int index = 0; index < blendedInOrder.Length; index++)
        {
            blendedInOrder[index].material.renderQueue = (int)RenderQueue.Transparent;
            blendedInOrder[index].sortingOrder = index;
        }

        Camera view = GetComponent<Camera>();
        view.allowHDR = false;
        view.allowMSAA = fourSamples;
        view.clearFlags = CameraClearFlags.SolidColor;
        view.backgroundColor = new Color(linearBackground.x, linearBackground.y, linearBackground.z).gamma;
        UniversalAdditionalCameraData urp = view.GetUniversalAdditionalCameraData();
        urp.renderShadows = false;
        urp.renderPostProcessing = false;
        urp.antialiasing = AntialiasingMode.None;
        urp.dithering = false;
        int columns = width * supersample, rows = height * supersample;
        var target = new RenderTexture(columns, rows, 32, RenderTextureFormat.ARGB32, RenderTextureReadWrite.sRGB);
        target.antiAliasing = fourSamples ? 4 : 1;
        view.targetTexture = target;

        yield return new WaitForEndOfFrame();

        var picture = new Texture2D(columns, rows, TextureFormat.RGB24, 1, false);
        RenderTexture.active = target;
        picture.ReadPixels(new Rect(0, 0, columns, rows), 0, 0);
        RenderTexture.active = null;
        view.targetTexture = null;
        File.WriteAllBytes(output, (supersample == 1 ? picture : Averaged(picture)).EncodeToPNG());
        Debug.Log("Wrote " + Path.GetFullPath(output));
    }

    void OnDisable()
    {
        Shader.SetGlobalVector("_GoldrastTime", new Vector4(0, 0, 0, 0));
    }

    // The mean of each block of pixels, in linear light.
    Texture2D Averaged(Texture2D large)
    {
        var small = new Texture2D(width, height, TextureFormat.RGB24, 1, false);
        int count = supersample * supersample;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
            {
                var sum = new Color(0, 0, 0);
                for (int i = 0; i < count; i++)
                    sum += large.GetPixel(x * supersample + i % supersample, y * supersample + i / supersample).linear;
                small.SetPixel(x, y, (sum / count).gamma);
            }
        return small;
    }

    static Texture2D Load(Map map)
    {
        Texture2D texture = LoadDds(map.ddsFile);
        texture.filterMode = new[] { FilterMode.Trilinear, FilterMode.Bilinear, FilterMode.Point }[(int)map.filter];
        texture.wrapModeU = map.wrapU;
        texture.wrapModeV = map.wrapV;
        texture.anisoLevel = map.anisotropy;
        return texture;
    }

    // The export's rows start at v = 0, as Unity's do.
    static Texture2D LoadDds(string path)
    {
        const int HeaderSize = 148, Float32 = 2, Linear8 = 28, Srgb8 = 29;
        byte[] file = File.ReadAllBytes(path);
        int format = file.Length > HeaderSize ? BitConverter.ToInt32(file, 128) : 0;
        if (format != Float32 && format != Linear8 && format != Srgb8)
            throw new InvalidDataException(path + " is not a texture that goldrast exported.");
        int rows = BitConverter.ToInt32(file, 12), columns = BitConverter.ToInt32(file, 16);
        int levels = BitConverter.ToInt32(file, 28);
        var layout = format == Float32 ? TextureFormat.RGBAFloat : TextureFormat.RGBA32;
        var texture = new Texture2D(columns, rows, layout, levels, format != Srgb8);
        var texels = new byte[file.Length - HeaderSize];
        Array.Copy(file, HeaderSize, texels, 0, texels.Length);
        texture.LoadRawTextureData(texels);
        texture.Apply(false);
        return texture;
    }
}
