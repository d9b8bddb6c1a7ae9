function on_tick(self, signal)
end
