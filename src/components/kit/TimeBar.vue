<script setup lang="ts">
import type { TimeRange } from '../../recording/scope'
import { placeIn } from '../../ui/time-window'

/** A stretch of time on an axis. It is as high as its parent, which must be positioned. */
defineProps<{ axis: TimeRange; of: TimeRange; color?: string }>()
</script>

<template>
  <span class="time-bar" :style="{ ...placeIn(axis, of.start, of.end), backgroundColor: color }" />
</template>

<style>
:where(.time-bar) {
  position: absolute;
  min-width: 1px;
  height: 100%;
}
</style>
