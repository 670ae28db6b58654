import {Matrix4, Quaternion, Vector3} from 'three';

import {toMatrix, toVector} from './geometry';
import type {Joint, PoseFrame} from './messages';

export interface PosedJoint {
  joint: Joint;
  parent?: PosedJoint;
  /** In the parent node's frame. */
  translation: Vector3;
  rotation: Quaternion;
  world: Matrix4;
  /** In the world. */
  position: Vector3;
}

/** Works out where a frame puts each joint of its layout. This needs no model. */
export function poseJoints(joints: Joint[], frame: PoseFrame): PosedJoint[] {
  const worldFromScene = toMatrix(frame.root, frame.scale);
  const posed: PosedJoint[] = [];
  let translated = 0;
  for (const joint of joints) {
    const translation = joint.translates ?
        new Vector3().fromArray(frame.translations ?? [], 3 * translated++) :
        toVector(joint.rest?.position);
    const rotation = new Quaternion().fromArray(frame.rotations, 4 * posed.length);
    const scale = joint.rest_scale ? toVector(joint.rest_scale) : new Vector3(1, 1, 1);
    const parent = posed[joint.parent ?? -1];
    const world = (parent?.world ?? worldFromScene).clone();
    if (joint.parent_offset) world.multiply(new Matrix4().fromArray(joint.parent_offset));
    world.multiply(new Matrix4().compose(translation, rotation, scale));
    const position = new Vector3().setFromMatrixPosition(world);
    posed.push({joint, parent, translation, rotation, world, position});
  }
  return posed;
}
