// Shapes that are redrawn every frame from a list.

import {
  AxesHelper, CylinderGeometry, Group, type Material, Mesh, type Object3D, SphereGeometry,
  type Vector3,
} from 'three';

import {place, toVector, UP} from './geometry';
import type {Capsule, Transform} from './messages';

const SHAFT = new CylinderGeometry(1, 1, 1, 16, 1, true);
const DOME = new SphereGeometry(1, 16, 6, 0, 2 * Math.PI, 0, Math.PI / 2);

export interface Rod {
  start: Vector3;
  end: Vector3;
  radius: number;
}

export function toRod({start, end, radius = 0}: Capsule): Rod {
  return {start: toVector(start), end: toVector(end), radius};
}

/** Shows one shape for each value, and keeps those that it does not need for later. */
abstract class Pool<Value, Shape extends Object3D> extends Group {
  private readonly shapes: Shape[] = [];

  show(values: Value[]): void {
    for (const shape of this.shapes) shape.visible = false;
    values.forEach((value, index) => {
      const shape = this.shapes[index] ??= this.create();
      if (!shape.parent) this.add(shape);
      shape.visible = true;
      this.fit(shape, value);
    });
  }

  protected abstract create(): Shape;
  protected abstract fit(shape: Shape, value: Value): void;
}

class CapsuleShape extends Group {
  private readonly shaft: Mesh;
  private readonly top: Mesh;
  private readonly bottom: Mesh;

  constructor(material: Material) {
    super();
    this.shaft = new Mesh(SHAFT, material);
    this.top = new Mesh(DOME, material);
    this.bottom = new Mesh(DOME, material).rotateX(Math.PI);
    this.add(this.shaft, this.top, this.bottom);
    for (const part of this.children) part.castShadow = !material.transparent;
  }

  span({start, end, radius}: Rod): void {
    const length = start.distanceTo(end);
    this.position.copy(start);
    if (length > 0) this.quaternion.setFromUnitVectors(UP, end.clone().sub(start).normalize());
    this.shaft.visible = length > 0;
    this.shaft.position.y = length / 2;
    this.shaft.scale.set(radius, length, radius);
    this.top.position.y = length;
    this.top.scale.setScalar(radius);
    this.bottom.scale.setScalar(radius);
  }
}

export class Capsules extends Pool<Rod, CapsuleShape> {
  constructor(private readonly material: Material) {
    super();
  }

  protected create(): CapsuleShape {
    const shape = new CapsuleShape(this.material);
    shape.renderOrder = this.renderOrder;
    return shape;
  }

  protected fit(shape: CapsuleShape, rod: Rod): void {
    shape.span(rod);
  }
}

/** A ball with axes (X red, Y green, Z blue) for each frame, drawn over everything. */
export class Markers extends Pool<Transform, Group> {
  private readonly model = new Group();

  constructor(material: Material, axisLength: number) {
    super();
    const axes = new AxesHelper(axisLength).setColors('#ff5555', '#55ff55', '#5599ff');
    Object.assign(axes.material, {depthTest: false, transparent: true});
    this.model.add(axes, new Mesh(new SphereGeometry(axisLength / 6, 12, 8), material));
    this.model.renderOrder = 3;
  }

  protected create(): Group {
    return this.model.clone();
  }

  protected fit(marker: Group, transform: Transform): void {
    place(marker, transform);
  }
}
