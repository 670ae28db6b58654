import {Color, Group, MeshStandardMaterial, Vector3} from 'three';
import {CSS2DObject} from 'three/addons/renderers/CSS2DRenderer.js';

import {api} from './api';
import {causeOf, make} from './dom';
import {place} from './geometry';
import {ItemShape} from './item_shape';
import {type PosedJoint, poseJoints} from './joints';
import {idOf, type Layout, type PoseFrame, type Rig} from './messages';
import {Meter} from './meter';
import {loadModel} from './model_loader';
import {boneRods, type Layer, Overlays} from './overlays';
import {Capsules, toRod} from './shapes';
import {Skin} from './skin';

const KEEP_DOWNLOAD_MS = 30000;
const downloads = new Map<string, Promise<ArrayBuffer>>();

/** Avatars of one rig that arrive together share a download. */
function download(rig: string): Promise<ArrayBuffer> {
  let bytes = downloads.get(rig);
  if (!bytes) {
    downloads.set(rig, bytes = api.model(rig));
    setTimeout(() => downloads.delete(rig), KEEP_DOWNLOAD_MS);
  }
  return bytes;
}

/** One avatar in the scene: skinned once its model has loaded, and as capsules otherwise. */
export class AvatarView extends Group {
  readonly meter = new Meter();
  frame?: PoseFrame;
  rig?: Rig;
  /** Why it stays drawn as capsules. */
  modelFault?: string;
  /** The action that this page started, if any. */
  action = '';
  /** Whether anything has changed since it was last drawn. */
  stale = true;

  private skin?: Skin;
  private joints: PosedJoint[] = [];
  private readonly standIn: Capsules;
  private items: ItemShape[] = [];
  private readonly overlays = new Overlays();
  private readonly tag: CSS2DObject;
  private gone = false;

  constructor(name: string, public layout: Layout, readonly colour: string) {
    super();
    this.name = name;
    this.standIn = new Capsules(new MeshStandardMaterial({color: colour, roughness: 0.5}));
    this.tag = new CSS2DObject(make('span', 'name-tag', idOf(name)));
    this.tag.element.style.setProperty('--colour', colour);
    this.tag.center.set(0.5, 1);
    this.add(this.standIn, this.overlays, this.tag);
    this.visible = false;
    this.setLayout(layout);
    this.loadSkin().catch((error: unknown) => { this.modelFault = causeOf(error); });
  }

  get isSkinned(): boolean {
    return this.skin !== undefined;
  }

  /** Takes a later layout of the same rig. */
  setLayout(layout: Layout): void {
    this.layout = layout;
    this.frame = undefined;
    for (const item of this.items) item.discard();
    this.items = (layout.items ?? []).map((item) => new ItemShape(item));
    for (const item of this.items) this.add(item);
  }

  setFrame(frame: PoseFrame): void {
    this.frame = frame;
    this.joints = poseJoints(this.layout.joints, frame);
    this.visible = this.stale = true;
  }

  setSelected(selected: boolean): void {
    this.tag.element.classList.toggle('selected', selected);
  }

  /** Where a canonical bone's joint is in the world. */
  placeOf(bone: string): Vector3 {
    return this.joints.find(({joint}) => joint.bone === bone)?.position.clone() ?? new Vector3();
  }

  draw(layers: ReadonlySet<Layer>, seconds: number): void {
    const {frame, joints, skin} = this;
    this.stale = false;
    if (!frame) return;
    if (skin) skin.visible = layers.has('model');
    skin?.pose(frame, joints);
    skin?.advance(seconds);
    const needsStandIn = layers.has('model') && !skin;
    const body = frame.capsules?.map(({capsule}) => toRod(capsule)) ?? [];
    this.standIn.show(needsStandIn ? [...body, ...boneRods(joints, 0.025)] : []);
    this.items.forEach((item, index) => place(item, frame.items?.[index]));
    this.overlays.show(layers, frame, joints);
    const head = this.placeOf('head');
    const crown = body.reduce((top, {start, end, radius}) => {
      return start.distanceTo(head) < 2 * radius ? Math.max(top, end.y + radius) : top;
    }, head.y + 0.18);
    this.tag.position.copy(head).setY(crown + 0.08);
  }

  discard(): void {
    this.gone = true;
    this.skin?.discard();
    for (const item of this.items) item.discard();
    this.tag.removeFromParent();
    this.removeFromParent();
  }

  private async loadSkin(): Promise<void> {
    const {name, format = ''} = this.rig = await api.rig(this.layout.rig);
    const model = await loadModel(format, () => download(name));
    if (this.gone) return;
    this.skin = new Skin(model, this.layout.joints, new Color(this.colour));
    this.add(this.skin);
    this.stale = true;
  }
}
