// What can be shown besides the model: skeleton, capsules, sockets and tracking targets.

import {Group, MeshBasicMaterial, MeshLambertMaterial} from 'three';

import {place} from './geometry';
import type {PosedJoint} from './joints';
import {type PoseFrame, TRACKERS, type TrackingFrame, type Transform} from './messages';
import {Capsules, Markers, type Rod, toRod} from './shapes';

export const LAYERS = ['model', 'skeleton', 'capsules', 'sockets', 'targets'] as const;
export type Layer = (typeof LAYERS)[number];

function onTop(color: string): MeshBasicMaterial {
  return new MeshBasicMaterial({color, depthTest: false, transparent: true, fog: false});
}

const BONE = onTop('#ffffff');
const SOCKET = onTop('#ff6ad5');
const TARGET = onTop('#ffe14d');
const CAPSULE = new MeshLambertMaterial(
    {color: '#5dffc0', opacity: 0.3, transparent: true, depthTest: false});

/** A rod from each canonical bone to the one above it. */
export function boneRods(joints: PosedJoint[], radius: number): Rod[] {
  return joints.flatMap(({joint, parent, position}) => {
    while (parent && !parent.joint.bone) parent = parent.parent;
    if (!joint.bone || !parent) return [];
    const length = parent.position.distanceTo(position);
    return [{start: parent.position, end: position, radius: Math.min(radius, length / 12)}];
  });
}

function trackedPoses(tracking: TrackingFrame = {}): Transform[] {
  const hands = [tracking.left_hand, tracking.right_hand].map(
      (hand) => hand?.wrist ?? hand?.palm ?? hand?.grip ?? hand?.aim);
  return [tracking.head, ...hands, ...TRACKERS.map((tracker) => tracking[tracker])].filter(
      (pose) => pose !== undefined);
}

export class Overlays extends Group {
  private readonly bones = new Capsules(BONE);
  private readonly capsules = new Capsules(CAPSULE);
  private readonly sockets = new Markers(SOCKET, 0.09);
  private readonly targets = new Markers(TARGET, 0.16);

  constructor() {
    super();
    this.capsules.renderOrder = 1;
    this.bones.renderOrder = 2;
    this.add(this.bones, this.capsules, this.sockets, this.targets);
  }

  show(layers: ReadonlySet<Layer>, frame: PoseFrame, joints: PosedJoint[]): void {
    const {capsules = [], sockets = [], tracking} = frame;
    this.bones.show(layers.has('skeleton') ? boneRods(joints, 0.007) : []);
    this.capsules.show(layers.has('capsules') ? capsules.map(({capsule}) => toRod(capsule)) : []);
    this.sockets.show(
        layers.has('sockets') ? sockets.map((socket) => socket.world_from_socket ?? {}) : []);
    this.targets.show(layers.has('targets') ? trackedPoses(tracking) : []);
    place(this.targets, tracking?.origin);
  }
}
