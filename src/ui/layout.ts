import { useMediaQuery } from '@vueuse/core'

/** There is no room for an instruction beside the panel. SidePane.vue's style has the same width. */
export const paneCoversPanel = useMediaQuery('(max-width: 860px)')
