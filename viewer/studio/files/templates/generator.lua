function strength(self, signal)
  return signal.strength
end
