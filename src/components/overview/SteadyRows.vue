<script setup lang="ts" generic="Row">
import { refAutoReset } from '@vueuse/core'
import { AIMING_MS, useSteady } from '../../ui/steady'

/** The five rows stand still for someone who is aiming at one, but not under a pointer that was left there. */
const { rows } = defineProps<{ rows: Row[] }>()
defineSlots<{ default(props: { rows: Row[] }): unknown; empty(): unknown }>()
const aiming = refAutoReset(false, AIMING_MS)
const steady = useSteady(
  () => rows,
  () => aiming.value,
)
</script>

<template>
  <div
    class="five-rows"
    @pointermove="aiming = steady.length > 0"
    @pointerleave="aiming = false"
    @focusin="aiming = true"
  >
    <slot v-if="steady.length > 0" :rows="steady" />
    <slot v-else name="empty" />
  </div>
</template>

<style scoped>
.five-rows {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  min-height: 182px;
}
</style>
