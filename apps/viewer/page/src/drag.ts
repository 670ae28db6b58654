import {Plane, Vector3} from 'three';
import {CSS2DObject} from 'three/addons/renderers/CSS2DRenderer.js';

import {api} from './api';
import type {AvatarView} from './avatar_view';
import {make, pause} from './dom';
import {place} from './geometry';
import {idOf} from './messages';
import {GRABBED_PARTS, type Part, DraggedDevices} from './dragged_devices';
import type {Room} from './room';
import type {Stage} from './stage';

const USUAL_EYE_HEIGHT = 1.65;
const RADIANS_PER_PIXEL = 0.012;
const HEARTBEAT_MS = 1000;
const SEND_PERIOD_MS = 15;
const HANDLE_NAMES = {head: 'Head', left: 'Left hand', right: 'Right hand'};
const KEY_STEPS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1],
};

/** A grip on the picture that moves one part of the dragged devices, or with Shift turns it. */
class Handle extends CSS2DObject {
  private held?: {plane: Plane; offset: Vector3};

  constructor(private readonly stage: Stage, private readonly devices: DraggedDevices,
              readonly part: Part,
              private readonly onChange: () => void) {
    super(make('button', 'handle'));
    const {element} = this;
    element.title = HANDLE_NAMES[part];
    element.addEventListener('pointerdown', (event) => this.grab(event));
    element.addEventListener('pointermove', (event) => this.follow(event));
    element.addEventListener('lostpointercapture', () => { this.held = undefined; });
    element.addEventListener('contextmenu', (event) => event.preventDefault());
    element.addEventListener('keydown', (event) => this.nudge(event));
  }

  private grab(event: PointerEvent): void {
    const centre = this.getWorldPosition(new Vector3());
    const facing = this.stage.camera.getWorldDirection(new Vector3());
    const plane = new Plane().setFromNormalAndCoplanarPoint(facing, centre);
    const touched = this.stage.rayThrough(event).intersectPlane(plane, new Vector3()) ?? centre;
    this.held = {plane, offset: centre.clone().sub(touched)};
    this.element.setPointerCapture(event.pointerId);
  }

  private follow(event: PointerEvent): void {
    if (!this.held) return;
    if (event.shiftKey || event.buttons === 2) {
      this.devices.turn(this.part, event.movementX * RADIANS_PER_PIXEL,
                       -event.movementY * RADIANS_PER_PIXEL);
    } else {
      const point = this.stage.rayThrough(event).intersectPlane(this.held.plane, new Vector3());
      if (!point) return;
      this.devices.moveTo(this.part, this.devices.worldToLocal(point.add(this.held.offset)));
    }
    this.onChange();
  }

  private nudge(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    const [right, up] = step;
    if (event.shiftKey) {
      this.devices.turn(this.part, 0.1 * right, 0.1 * up);
    } else {
      const shift = new Vector3(right, up, 0).applyQuaternion(this.stage.camera.quaternion);
      const point = this.getWorldPosition(new Vector3()).addScaledVector(shift, 0.03);
      this.devices.moveTo(this.part, this.devices.worldToLocal(point));
    }
    this.onChange();
  }
}

/** Lets a person move one avatar's head and hands, in place of a headset. */
export class Drag {
  avatar?: AvatarView;
  private moved = false;
  private running = false;

  constructor(private readonly stage: Stage, private readonly room: Room) {}

  stop(): void {
    this.avatar = undefined;
  }

  /** Ends when it is stopped. An avatar that something else drives is copied, not taken over. */
  async run(chosen: AvatarView): Promise<void> {
    if (this.running) return;
    this.running = true;
    try {
      const {rig, settings, equipment} = await api.avatar(chosen.name);
      // A token may not allow the question; a copy is then the safe choice.
      const avatar = await api.isPublished(chosen.name).catch(() => true) ?
          await this.room.add(`${idOf(chosen.name)}-copy`,
                              {rig, settings, equipment, temporary: true}) :
          chosen;
      await this.perform(avatar);
    } finally {
      this.running = false;
    }
  }

  private async perform(avatar: AvatarView): Promise<void> {
    await api.playAction(avatar.name, avatar.action = '');
    const {origin, calibration = {}} = await api.avatar(avatar.name);
    const devices =
        new DraggedDevices(calibration.eye_height ?? USUAL_EYE_HEIGHT,
                           calibration.floor_height ?? 0);
    place(devices, origin);
    const refresh = (): void => {
      for (const handle of handles) handle.position.copy(devices.positionOf(handle.part));
      this.moved = this.stage.stale = true;
    };
    const handles = GRABBED_PARTS.map((part) => new Handle(this.stage, devices, part, refresh));
    this.stage.scene.add(devices.add(...handles));
    this.stage.lookAt([devices.position.clone().add(new Vector3(0, 1, 0))]);
    this.avatar = avatar;
    refresh();
    try {
      await this.publish(avatar, devices);
    } finally {
      this.stop();
      devices.clear().removeFromParent();
      await api.release(avatar.name);
    }
  }

  private async publish(avatar: AvatarView, devices: DraggedDevices): Promise<void> {
    let sentMs = 0;
    while (this.avatar && avatar.parent) {
      if (this.moved || performance.now() - sentMs > HEARTBEAT_MS) {
        this.moved = false;
        sentMs = performance.now();
        await api.drag(avatar.name, devices.tracking());
      }
      await pause(SEND_PERIOD_MS);
    }
  }
}
