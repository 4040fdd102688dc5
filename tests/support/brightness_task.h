// A task that Pupil does not have, made from the public interfaces alone: it reads a number from 0 to 1 off
// an image's mean brightness, with a straight line.
#pragma once

namespace pupil::test {

/// Its key is "brightness", it adds the setting "power", and it is judged by "mean_error".
void registerBrightnessTask();

} // namespace pupil::test
