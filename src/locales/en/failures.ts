export { FAILURES as default } from '../../logging/failures'
