import {NeutralToneMapping, WebGLRenderer} from 'three';

const SOFTWARE_PERIOD_MS = 50;

function hasGpu(): boolean {
  const probe = document.createElement('canvas').getContext('webgl2');
  const names = probe?.getExtension('WEBGL_debug_renderer_info');
  const name = String(probe?.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER));
  probe?.getExtension('WEBGL_lose_context')?.loseContext();
  return !/swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** Without a GPU it draws plainer pictures, and fewer, so that the page still answers. */
export class Renderer extends WebGLRenderer {
  private previous: WebGLSync | null = null;
  private previousMs = 0;

  constructor(readonly lavish = hasGpu()) {
    super({antialias: lavish});
    this.toneMapping = NeutralToneMapping;
    this.shadowMap.enabled = lavish;
  }

  /** Whether it is time for another picture. */
  isReady(): boolean {
    if (this.lavish) return true;
    const gl = this.getContext() as WebGL2RenderingContext;
    if (this.previous && gl.getSyncParameter(this.previous, gl.SYNC_STATUS) === gl.UNSIGNALED) {
      return false;
    }
    return performance.now() - this.previousMs >= SOFTWARE_PERIOD_MS;
  }

  /** To be called after each picture. */
  markDrawn(): void {
    if (this.lavish) return;
    const gl = this.getContext() as WebGL2RenderingContext;
    gl.deleteSync(this.previous);
    this.previous = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.previousMs = performance.now();
  }
}
