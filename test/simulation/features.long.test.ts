import { testDevice } from '../support/device.ts';
import { testFeatures } from './features.ts';

testFeatures(await testDevice('shared'), 3);
