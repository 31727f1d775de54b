// For the dashboard, which reaches the logger through this folder alone.
export { FAILURES } from '../../model/failures'
