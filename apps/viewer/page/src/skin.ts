import {
  Camera, type Color, Group, Light, type Mesh, MeshStandardMaterial, type Object3D, SkinnedMesh,
} from 'three';

import {discard, forEachMesh, place} from './geometry';
import type {PosedJoint} from './joints';
import type {Joint, PoseFrame} from './messages';
import type {LoadedModel} from './model_loader';

const LONGEST_STEP_SECONDS = 1 / 30;  // Spring bones fly apart on longer ones.

/** A mesh that failed while being drawn would take the whole picture with it. */
function checkDrawable(mesh: Mesh): void {
  if (!(mesh instanceof SkinnedMesh)) return;
  try {
    mesh.skeleton.update();
    mesh.computeBoundingSphere();
  } catch {
    throw new Error("the page could not read the model's skin");
  }
}

/** A model's meshes, posed by an avatar's frames. */
export class Skin extends Group {
  private readonly nodes: Object3D[];
  private settled = false;

  /** Throws if the model cannot show these joints. The mannequin takes on `colour`. */
  constructor(private readonly model: LoadedModel, joints: Joint[], colour: Color) {
    super();
    if (!model.scene.getObjectByProperty('isMesh', true)) throw new Error('the model has no mesh');
    this.nodes = joints.map((joint) => {
      const node = model.nodeOf(joint);
      if (!node) throw new Error(`the page found no node "${joint.name ?? ''}" in the model`);
      node.matrixWorldAutoUpdate = model.keepsNodes;
      return node;
    });
    // Poses place the scene as it was authored, and some loaders turn or scale it.
    model.scene.rotation.set(0, 0, 0);
    model.scene.scale.setScalar(1);
    model.scene.traverse((node) => {
      if (node instanceof Light || node instanceof Camera) node.layers.disableAll();
    });
    model.scene.updateMatrixWorld(true);
    forEachMesh(model.scene, (mesh) => {
      checkDrawable(mesh);
      mesh.castShadow = true;
      mesh.frustumCulled = false;  // Its bounds are those of the bind pose.
      const {material} = mesh;
      if (model.isMannequin && material instanceof MeshStandardMaterial &&
          material.name === 'shell') {
        material.color.copy(colour);
      }
    });
    this.add(model.scene);
  }

  pose(frame: PoseFrame, joints: PosedJoint[]): void {
    place(this, frame.root);
    this.scale.setScalar(frame.scale ?? 1);
    joints.forEach((joint, index) => {
      const node = this.nodes[index];
      if (this.model.keepsNodes) {
        node?.quaternion.copy(joint.rotation);
        node?.position.copy(joint.translation);
      } else {
        node?.matrixWorld.copy(joint.world);
      }
    });
    const expressions = this.model.vrm?.expressionManager;
    expressions?.resetValues();
    for (const {name = '', weight = 0} of frame.expressions ?? []) {
      expressions?.setValue(name, weight);
    }
  }

  /** Moves a VRM model's hair and clothes, constraints and expressions on. */
  advance(seconds: number): void {
    const {vrm} = this.model;
    if (!vrm) return;
    this.updateMatrixWorld(true);
    if (!this.settled) vrm.springBoneManager?.reset();
    this.settled = true;
    vrm.update(Math.min(seconds, LONGEST_STEP_SECONDS));
  }

  discard(): void {
    forEachMesh(this, (mesh) => {
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
    });
    discard(this);
  }
}
