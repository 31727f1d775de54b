export { NO_LIMITS } from '../../capture/copy-value'
