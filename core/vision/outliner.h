#pragma once

#include "core/annotations/annotation.h"
#include "core/imaging/exposure.h"
#include "core/jobs/job.h"

#include <memory>

namespace pupil {

/// What says which object is meant, in the pixels of the upright original.
struct OutlinePrompt {
    QList<QPointF> inside;
    QList<QPointF> outside;
    QRectF box; ///< Null for none.
};

/// Outlines objects with SAM 2.1, whose weights it downloads when they are first needed. It keeps what it has
/// seen of the last few images. Any thread may use it.
class Outliner {
public:
    Outliner();
    ~Outliner();

    /// Does the slow part for an image ahead.
    void prepare(const QString& file, const Exposure& exposure, Job& job);
    [[nodiscard]] bool isPrepared(const QString& file, const Exposure& exposure) const;
    /// It may be empty. Throws an Error if the prompt names no object or lies outside the image.
    [[nodiscard]] Mask outline(const QString& file, const Exposure& exposure, const OutlinePrompt& prompt,
                               Job& job);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace pupil
