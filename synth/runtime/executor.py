from synth.runtime.processes import TICK, Died, Executor, Returned, Task, TimeUp

__all__ = ["TICK", "Died", "Executor", "Returned", "Task", "TimeUp"]
