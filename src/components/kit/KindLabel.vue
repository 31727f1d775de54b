<script setup lang="ts">
import type { OrdinaryKind } from '../../analysis/instruction/shown-bar'
import { nameOf } from '../../ui/format'

defineProps<{ kind: OrdinaryKind | null }>()
</script>

<template>
  <span v-if="kind && kind !== 'request'" class="muted small">{{ `${nameOf('kind', kind)} ` }}</span>
</template>
