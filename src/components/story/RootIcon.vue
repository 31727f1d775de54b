<script setup lang="ts">
import type { RootKind } from '../../model/app-events'
import AppIcon from '../kit/AppIcon.vue'
import type { IconName } from '../kit/icons'

const ICON_OF_KIND: Record<RootKind, IconName> = {
  interaction: 'pointer',
  navigation: 'arrow-right',
  load: 'page',
  message: 'message',
  timer: 'clock',
  other: 'code',
}

defineProps<{ kind: RootKind | null }>()
</script>

<template>
  <AppIcon class="muted" :name="ICON_OF_KIND[kind ?? 'other']" :size="12" />
</template>
