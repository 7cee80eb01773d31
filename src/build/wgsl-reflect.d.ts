declare module 'wgsl_reflect/wgsl_reflect.module.js' {
  export interface TypeInfo {
    getTypeName(): string;
  }
  export class WgslReflect {
    constructor(source: string);
    structs: {
      name: string;
      size: number;
      members: { name: string; offset: number; size: number; type: TypeInfo }[];
    }[];
  }
}
