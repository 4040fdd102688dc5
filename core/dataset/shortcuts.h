#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Something other than an image's subject that tells its class, and that a model may learn instead.
struct Shortcut {
    enum class Cue { Brightness, Size, FileType, Folder };
    Cue cue;
    QString className; ///< The one that it tells best from the others.
    /// Of telling that class from the others by the cue alone, with both sides counted alike: guessing gets
    /// 0.5.
    double accuracy = 0;
    [[nodiscard]] QString text() const;
};

inline constexpr std::array cueChoices{
    Choice{Shortcut::Cue::Brightness, "brightness", QT_TR_NOOP("Brightness")},
    Choice{Shortcut::Cue::Size, "size", QT_TR_NOOP("The size in pixels")},
    Choice{Shortcut::Cue::FileType, "file-type", QT_TR_NOOP("The file type")},
    Choice{Shortcut::Cue::Folder, "folder", QT_TR_NOOP("The folder")},
};

/// From a sample of the used images. It reads no file.
[[nodiscard]] QList<Shortcut> shortcutsOf(const Dataset& dataset);

} // namespace pupil
