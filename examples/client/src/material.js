// The game's shading. It works on the stored bytes, which three.js's own materials would decode from sRGB.
import * as THREE from "three";

const vertexShader = `
  uniform vec3 toward;
  uniform float intensity, ambient, luminosity;
  out vec2 texturePosition;
  out vec3 clipPosition;
  out float frontShade, backShade;

  float shade(float facing) {
    return clamp(luminosity + ambient + intensity * max(0.0, facing), 0.0, 1.0);
  }

  void main() {
    float facing = dot(normalize(mat3(modelMatrix) * normal), toward);
    frontShade = shade(facing);
    backShade = shade(-facing);
    texturePosition = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    clipPosition = gl_Position.xyw;
  }`;

const fragmentShader = `
  uniform sampler2D image;
  uniform bool textured, blended;
  uniform vec4 factor;
  uniform float cutoff;
  uniform vec2 viewport;
  in vec2 texturePosition;
  in vec3 clipPosition;
  in float frontShade, backShade;

  // A driver rounds vertices to a fraction of a pixel. At the end of the zoom they crowd into the middle of
  // the picture, and the rounding turns whole streaks. So move along the triangle to this pixel's true ray.
  vec2 exactTexturePosition() {
    vec2 pixel = 2.0 * gl_FragCoord.xy / viewport - 1.0;
    vec3 across = dFdx(clipPosition), down = dFdy(clipPosition);
    mat2 slopes = mat2(across.xy - pixel * across.z, down.xy - pixel * down.z);
    vec2 steps = inverse(slopes) * (pixel * clipPosition.z - clipPosition.xy);
    return texturePosition + mat2(dFdx(texturePosition), dFdy(texturePosition)) * steps;
  }

  // Some drivers only approximate the mip level, so it is worked out here.
  vec4 texel() {
    vec2 place = exactTexturePosition();
    vec2 texels = place * vec2(textureSize(image, 0));
    float longerStep = max(length(dFdx(texels)), length(dFdy(texels)));
    return textureLod(image, place, log2(longerStep));
  }

  void main() {
    vec4 colour = textured ? texel() * factor : factor;
    if (colour.a < cutoff) discard;
    gl_FragColor = vec4(colour.rgb * (gl_FrontFacing ? frontShade : backShade), blended ? colour.a : 1.0);
  }`;

/**
 * The factors of the source and of the destination, for each `extras.blend` but `opaque`.
 * @type {Record<string, [THREE.BlendingSrcFactor, THREE.BlendingDstFactor] | undefined>}
 */
const BLEND_FACTORS = {
  alpha: [THREE.SrcAlphaFactor, THREE.OneMinusSrcAlphaFactor],
  premultiplied: [THREE.OneFactor, THREE.OneMinusSrcAlphaFactor],
  inverse_alpha: [THREE.OneMinusSrcAlphaFactor, THREE.SrcAlphaFactor],
  add: [THREE.OneFactor, THREE.OneFactor],
  alpha_add: [THREE.SrcAlphaFactor, THREE.OneFactor],
  inverse_alpha_add: [THREE.OneMinusSrcAlphaFactor, THREE.OneFactor],
};

/**
 * The true image, colour and cutoff. glTF cannot add, so an additive material has a stand-in.
 * @param {THREE.MeshStandardMaterial} loaded
 * @param {import("three/addons/loaders/GLTFLoader.js").GLTFParser} parser
 * @returns {Promise<{ image: THREE.Texture | null, color: THREE.Color, alpha: number, cutoff: number }>}
 */
async function trueSurface(loaded, parser) {
  const { original } = loaded.userData;
  if (!original) {
    return { image: loaded.map, color: loaded.color, alpha: loaded.opacity, cutoff: loaded.alphaTest };
  }
  const [red, green, blue, alpha] = original.color;
  const image = Number.isInteger(original.texture) ? await parser.getDependency("texture", original.texture) : null;
  return { image, color: new THREE.Color(red, green, blue), alpha, cutoff: original.alpha_cutoff ?? 0 };
}

/**
 * Makes the game's material from the one that GLTFLoader made.
 * @param {THREE.MeshStandardMaterial} loaded
 * @param {import("three/addons/loaders/GLTFLoader.js").GLTFParser} parser
 * @param {import("./cues.js").Light} light
 */
export async function gameMaterial(loaded, parser, light) {
  const { image, color, alpha, cutoff } = await trueSurface(loaded, parser);
  if (image) image.colorSpace = THREE.NoColorSpace;
  const { r, g, b } = color.clone().convertLinearToSRGB();
  const factors = BLEND_FACTORS[loaded.userData.blend];
  const material = new THREE.ShaderMaterial({
    vertexShader,
    fragmentShader,
    side: loaded.side,
    uniforms: {
      image: { value: image },
      textured: { value: image !== null },
      blended: { value: factors !== undefined },
      factor: { value: [r, g, b, alpha] },
      cutoff: { value: cutoff },
      viewport: { value: new THREE.Vector2() },
      luminosity: { value: loaded.userData.luminosity },
      toward: { value: light.toward },
      intensity: { value: light.intensity },
      ambient: { value: light.ambient },
    },
  });
  material.onBeforeRender = (renderer) => renderer.getDrawingBufferSize(material.uniforms.viewport.value);

  if (factors) {
    material.blending = THREE.CustomBlending;
    [material.blendSrc, material.blendDst] = factors;
    // The canvas stays opaque, whatever is blended into it.
    material.blendSrcAlpha = THREE.ZeroFactor;
    material.blendDstAlpha = THREE.OneFactor;
    material.depthWrite = false;
  }
  return material;
}
