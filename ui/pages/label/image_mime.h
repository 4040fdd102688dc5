#pragma once

// What a drag or the clipboard carries.

#include "ui/app/state/data_state.h"

class QDropEvent;
class QMimeData;

namespace pupil::ui {

[[nodiscard]] QMimeData* mimeFor(const Ids& ids); ///< The caller owns it.
[[nodiscard]] Ids idsIn(const QMimeData& mime);   ///< None if they are another Pupil's.
[[nodiscard]] bool hasImageIds(const QMimeData& mime);

[[nodiscard]] bool hasOutsideData(const QMimeData& mime); ///< Local files, or an image's pixels.
[[nodiscard]] DataState::Addition outsideDataIn(const QMimeData& mime);

/// Accepts a drag, if it is wanted, and always as a copy: told that it was a move, a file manager would
/// delete the originals.
void acceptAsCopy(QDropEvent& event, bool wanted = true);

} // namespace pupil::ui
