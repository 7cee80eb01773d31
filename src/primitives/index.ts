export { evalCpu, PrefixSum, PrefixSumWorkspace } from './scan.ts';
