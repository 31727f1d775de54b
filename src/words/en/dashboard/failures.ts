export { FAILURES as default } from '../../../model/failures'
