export { FAILURES } from '../../model/failures'
