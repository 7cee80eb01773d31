import { spawn, spawnSync } from 'node:child_process';
import { basename, dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { SiltError } from '../../errors.ts';
import type { Picture } from '../../appearance/picture.ts';
import { Draft } from '../files.ts';

export function hasFfmpeg(): boolean {
  return spawnSync('ffmpeg', ['-version']).status === 0;
}

export interface SavedMp4 {
  frames: number;
}

interface Job {
  stdin: Writable;
  /** Ends the input, and gives the draft that ffmpeg wrote. */
  finish(): Promise<Draft>;
}

/** Without the tags a player guesses the matrix, by the picture's size. The pictures are in sRGB. */
const COLORS =
  '-vf scale=out_color_matrix=bt709:out_range=tv -pix_fmt yuv420p ' +
  '-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv';

/** Starts ffmpeg on a draft of `path`. It runs in that folder, so it sees only names that Silt chose. */
function startFfmpeg(options: string, path: string): Job {
  const draft = new Draft(path);
  const args = `-loglevel error -y ${options} -movflags +faststart -f mp4 ${basename(draft.path)}`.split(' ');
  // Detached, so that Ctrl-C reaches only this process, which then ends the video properly.
  const ffmpeg = spawn('ffmpeg', args, { cwd: dirname(path), detached: true, windowsHide: true });
  let log = '';
  ffmpeg.stderr.on('data', (text) => (log += text));
  // It has ended, and its exit code says how.
  ffmpeg.stdin.on('error', () => {});
  const ended = new Promise<string | undefined>((done) => {
    ffmpeg.on('error', (error) => done(error.message));
    // It can exit with 0 though the disk had no room for the end of the file.
    ffmpeg.on('close', (code, signal) =>
      done(log.trim() || (code === 0 ? undefined : `it ended with ${code ?? signal}`)),
    );
  });
  const finish = async (): Promise<Draft> => {
    ffmpeg.stdin.end();
    const complaint = await ended;
    if (complaint === undefined) return draft;
    await draft.discard();
    throw new SiltError('io', `ffmpeg could not write ${path}: ${complaint}`);
  };
  return { stdin: ffmpeg.stdin, finish };
}

/**
 * A video, encoded by the system's ffmpeg from raw frames. Each `save` ends a clip and joins it to the video, with no
 * new encoding. A clip starts on a key frame, so the video can be cut back to any save.
 */
export class Mp4File {
  readonly #path: string;
  readonly #fps: number;
  /** In the file. */
  #frames: number;
  #clip: (Job & { frames: number }) | undefined;

  constructor(path: string, fps: number, saved?: SavedMp4) {
    this.#path = path;
    this.#fps = fps;
    this.#frames = saved?.frames ?? 0;
  }

  /** Drops whatever was written after the save that it goes on from. */
  async begin(): Promise<void> {
    if (this.#frames === 0) return;
    const cut = startFfmpeg(`-i ${basename(this.#path)} -frames:v ${this.#frames} -c copy`, this.#path);
    await (await cut.finish()).publish();
  }

  async add({ width, height, data }: Picture): Promise<void> {
    const input = `-f rawvideo -pixel_format rgb24 -video_size ${width}x${height} -framerate ${this.#fps} -i -`;
    const clip = (this.#clip ??= { ...startFfmpeg(`${input} ${COLORS}`, this.#path), frames: 0 });
    // Waiting for the pipe keeps frames from piling up in memory.
    const refused = await new Promise<Error | null | undefined>((done) => clip.stdin.write(data, done));
    if (!refused) return void clip.frames++;
    this.#clip = undefined;
    await (await clip.finish()).discard();
    throw new SiltError('io', `ffmpeg stopped taking frames for ${this.#path}.`, { cause: refused });
  }

  async save(): Promise<SavedMp4 | undefined> {
    const clip = this.#clip;
    this.#clip = undefined;
    if (clip) {
      const draft = await clip.finish();
      await (this.#frames === 0 ? draft : await this.#joinedWith(draft)).publish();
      this.#frames += clip.frames;
    }
    return this.#frames > 0 ? { frames: this.#frames } : undefined;
  }

  #joinedWith(clip: Draft): Promise<Draft> {
    const job = startFfmpeg('-f concat -safe 0 -protocol_whitelist file,pipe,fd -i - -c copy', this.#path);
    // Without the duration, which the file has only to a millisecond, each join would shift the frames after it.
    job.stdin.write(`file file:${basename(this.#path)}\nduration ${(this.#frames / this.#fps).toFixed(6)}\n`);
    job.stdin.write(`file file:${basename(clip.path)}\n`);
    return job.finish().finally(() => clip.discard());
  }
}
