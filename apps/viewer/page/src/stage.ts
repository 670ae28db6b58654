import {
  Box3, CanvasTexture, Color, DirectionalLight, Fog, HemisphereLight, Mesh, MeshLambertMaterial,
  PerspectiveCamera, PlaneGeometry, PMREMGenerator, type Ray, Raycaster, RepeatWrapping, Scene,
  SRGBColorSpace, Vector2, Vector3,
} from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';
import {RoomEnvironment} from 'three/addons/environments/RoomEnvironment.js';
import {CSS2DRenderer} from 'three/addons/renderers/CSS2DRenderer.js';

import {Renderer} from './renderer';

const BACKDROP = new Color('#1a202c');
const FLOOR_METRES = 120;
const SUN_OFFSET = new Vector3(3, 8, -5);
const SHADOW_METRES = 6;
const GLIDE_SECONDS = 0.15;

/** Squares of one metre. */
function makeFloor(anisotropy: number): Mesh {
  const tile = Object.assign(document.createElement('canvas'), {width: 256, height: 256});
  const brush = tile.getContext('2d');
  if (brush) {
    brush.fillStyle = '#556178';
    brush.fillRect(0, 0, 256, 256);
    brush.fillStyle = '#3d475b';
    brush.fillRect(1, 1, 254, 254);
  }
  const map = Object.assign(new CanvasTexture(tile), {
    wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy, colorSpace: SRGBColorSpace,
  });
  map.repeat.setScalar(FLOOR_METRES);
  const floor = new Mesh(new PlaneGeometry(FLOOR_METRES, FLOOR_METRES).rotateX(-Math.PI / 2),
                         new MeshLambertMaterial({map}));
  floor.receiveShadow = true;
  return floor;
}

/** The scene with its floor and lights, and the camera that a person turns about it. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(32, 1, 0.05, 200);
  readonly renderer = new Renderer();
  readonly controls: OrbitControls;
  /** Whether the picture must be drawn again although no avatar has moved. */
  stale = true;

  private readonly tags = new CSS2DRenderer();
  private readonly sun = new DirectionalLight('#fff3e4', 2.2);
  private readonly fog = new Fog(BACKDROP);
  private readonly floor = makeFloor(this.renderer.lavish ? 8 : 1);
  private glide?: {target: Vector3; distance: number};

  constructor(readonly element: HTMLElement) {
    this.tags.domElement.className = 'name-tags';
    element.append(this.renderer.domElement, this.tags.domElement);
    this.furnish();

    // An avatar that has not turned faces -Z, and so this camera.
    this.camera.position.set(0.9, 2.1, -5.5);
    this.controls = new OrbitControls(this.camera, this.renderer.domElement);
    this.controls.target.set(0, 1, 0);
    Object.assign(this.controls, {enableDamping: true, minDistance: 0.3, maxDistance: 60});
    this.controls.addEventListener('start', () => { this.glide = undefined; });
    this.controls.addEventListener('change', () => { this.stale = true; });
    addEventListener('resize', () => this.resize());
    this.resize();
  }

  /** Glides to where people who stand at these points are all in view. */
  lookAt(points: Vector3[]): void {
    const bounds = new Box3().setFromPoints(points);
    const breadth = bounds.getSize(new Vector3()).length();
    const narrowness = Math.max(1, 1.2 / this.camera.aspect);
    this.glide = {target: bounds.getCenter(new Vector3()), distance: (5 + breadth) * narrowness};
  }

  /** The ray from the camera through a pointer. */
  rayThrough({clientX, clientY}: MouseEvent): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(2 * clientX / innerWidth - 1, 1 - 2 * clientY / innerHeight),
                         this.camera);
    return caster.ray;
  }

  moveCamera(seconds: number): void {
    const {camera: {position}, controls: {target}, glide} = this;
    if (glide) {
      const share = 1 - Math.exp(-seconds / GLIDE_SECONDS);
      const back = position.clone().sub(target);
      const further = glide.distance - back.length();
      target.lerp(glide.target, share);
      position.copy(target).add(back.setLength(back.length() + share * further));
      if (Math.abs(further) + target.distanceTo(glide.target) < 0.005) this.glide = undefined;
    }
    this.controls.update(seconds);
  }

  render(): void {
    const {target} = this.controls;
    this.floor.position.copy(target).round().setY(0);
    this.sun.target.position.copy(this.floor.position);
    this.sun.position.copy(this.floor.position).add(SUN_OFFSET);
    this.fog.near = this.controls.getDistance() + 1;
    this.fog.far = 2 * this.fog.near + 4;
    this.renderer.render(this.scene, this.camera);
    this.renderer.markDrawn();
    this.tags.render(this.scene, this.camera);
    this.stale = false;
  }

  private furnish(): void {
    const {scene, sun} = this;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.radius = 3;
    Object.assign(sun.shadow.camera, {
      left: -SHADOW_METRES, right: SHADOW_METRES, top: SHADOW_METRES, bottom: -SHADOW_METRES,
    });
    const rim = new DirectionalLight('#8fb8ff', 1);
    rim.position.set(-4, 2, 5);
    const sky = new HemisphereLight('#dfe9ff', '#3d475b', this.renderer.lavish ? 0.5 : 1.6);
    scene.add(sun, sun.target, rim, sky, this.floor);
    scene.background = BACKDROP;
    scene.fog = this.fog;
    if (!this.renderer.lavish) return;
    // Metal is black without something to reflect.
    scene.environment = new PMREMGenerator(this.renderer)
        .fromScene(new RoomEnvironment(), 0, 0.1, 100, {size: 32}).texture;
    scene.environmentIntensity = 0.35;
  }

  private resize(): void {
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, this.renderer.lavish ? 2 : 1));
    this.renderer.setSize(innerWidth, innerHeight);
    this.tags.setSize(innerWidth, innerHeight);
    this.stale = true;
  }
}
