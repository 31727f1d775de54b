<script setup lang="ts">
import type { Mistake, Vocabulary } from '../../logging/client/query-language'
import QueryForm from './QueryForm.vue'
import QueryInput from './QueryInput.vue'

defineProps<{ mistakes: Mistake[]; vocabulary: Vocabulary }>()
const text = defineModel<string>({ required: true })
const emit = defineEmits<{ submit: [] }>()
</script>

<template>
  <div class="stack tight">
    <QueryInput v-model="text" :mistakes="mistakes" :vocabulary="vocabulary" @submit="emit('submit')" />
    <QueryForm v-model="text" :vocabulary="vocabulary" />
  </div>
</template>
