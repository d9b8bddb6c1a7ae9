function choose(self, level)
  return "rest"
end
