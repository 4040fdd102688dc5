#pragma once

// Answers as bytes, between processes of the same build.

#include "core/dataset/scan.h"
#include "core/task/prediction.h"

#include <QDataStream>

namespace pupil {

QDataStream& operator<<(QDataStream& stream, const Box& box);
QDataStream& operator>>(QDataStream& stream, Box& box);
QDataStream& operator<<(QDataStream& stream, const Prediction& answer);
QDataStream& operator>>(QDataStream& stream, Prediction& answer);
QDataStream& operator<<(QDataStream& stream, const Unreadable& file);
QDataStream& operator>>(QDataStream& stream, Unreadable& file);

} // namespace pupil
