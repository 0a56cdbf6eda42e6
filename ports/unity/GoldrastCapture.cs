// Saves one frame with the settings that a comparison needs. Put it on the camera, and press Play.
// Not yet run in Unity.

using System;
using System.Collections;
using System.IO;
using UnityEngine;
using UnityEngine.Rendering.Universal;

[RequireComponent(typeof(Camera))]
public class GoldrastCapture : MonoBehaviour
{
    // An exported texture, and where it goes. Unity's importer would compress it and make its own mips.
    [Serializable]
    public struct Map
    {
        public Material material;
        public string property;
        public string ddsFile;
    }

    public int width = 1280;
    public int height = 720;
    public bool fourSamples;
    public float time;
    public Vector3 linearBackground;
    public Map[] maps = new Map[0];
    public string output = "capture.png";

    IEnumerator Start()
    {
        if (QualitySettings.activeColorSpace != ColorSpace.Linear)
            throw new InvalidOperationException("Set Project Settings > Player > Color Space to Linear.");
        QualitySettings.anisotropicFiltering = AnisotropicFiltering.Disable;
        QualitySettings.globalTextureMipmapLimit = 0;
        Shader.SetGlobalVector("_GoldrastTime", new Vector4(time, 1, 0, 0));
        foreach (Map map in maps)
            map.material.SetTexture(map.property, LoadDds(map.ddsFile));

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
        var target = new RenderTexture(width, height, 32, RenderTextureFormat.ARGB32, RenderTextureReadWrite.sRGB);
        target.antiAliasing = fourSamples ? 4 : 1;
        view.targetTexture = target;

        yield return new WaitForEndOfFrame();

        var picture = new Texture2D(width, height, TextureFormat.RGB24, 1, false);
        RenderTexture.active = target;
        picture.ReadPixels(new Rect(0, 0, width, height), 0, 0);
        RenderTexture.active = null;
        view.targetTexture = null;
        File.WriteAllBytes(output, picture.EncodeToPNG());
        Debug.Log("Wrote " + Path.GetFullPath(output));
    }

    void OnDisable()
    {
        Shader.SetGlobalVector("_GoldrastTime", new Vector4(0, 0, 0, 0));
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
        texture.filterMode = FilterMode.Trilinear;
        texture.wrapMode = TextureWrapMode.Repeat;
        texture.anisoLevel = 0;
        texture.Apply(false);
        return texture;
    }
}
