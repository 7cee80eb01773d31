// One saved game, in IndexedDB. A checkpoint is too large for localStorage.
import type { Save } from './game.ts';

function done<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function saves(): Promise<IDBObjectStore> {
  const request = indexedDB.open('silt-sandbox');
  request.onupgradeneeded = () => request.result.createObjectStore('saves');
  return (await done(request)).transaction('saves', 'readwrite').objectStore('saves');
}

export const writeSave = async (save: Save) => done((await saves()).put(save, 'last'));
export const readSave = async () => done<Save | undefined>((await saves()).get('last'));
