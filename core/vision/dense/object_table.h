#pragma once

#include "core/vision/dense/object_model.h"

namespace pupil {

/// The headers, and then a row for each box of each answer. Masks are measured in their files, whose pixel
/// size is used where they give one. An answer with no list of objects gets a row with its note.
[[nodiscard]] QList<QStringList> objectTableOf(const QList<Prediction>& answers,
                                               const ObjectModel::Description& model, bool hasMasks,
                                               Job& job);

} // namespace pupil
