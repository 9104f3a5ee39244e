"""The functions that checks are written with. `svmcourse.exercises` exports the public ones."""
