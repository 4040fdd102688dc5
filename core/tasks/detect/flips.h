#pragma once

#include "core/task/plan.h"
#include "core/tasks/detect/card.h"

namespace pupil {

/// Tests on crops of the training objects which flips keep their classes, and whether they have a usual way
/// up. Sets the card's flips, and returns why.
QList<PlanChoice> chooseFlips(DetectorCard& card, const Dataset& dataset, Job& job);

} // namespace pupil
