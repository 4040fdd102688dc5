#include "core/live/recording.h"

#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/dataset/name_groups.h"
#include "core/imaging/decode.h"
#include "core/task/settings.h"

namespace pupil {
namespace {

QString scratchTemplate() {
    makeFolder(cacheFolder());
    return cacheFolder() + "/pupil-clip-XXXXXX";
}

} // namespace

Recording::Recording(quint64 clip, const QString& className, double perSecond)
    : m_clip(clip), m_perSecond(perSecond), m_scratch(scratchTemplate()),
      m_folder(m_scratch.filePath(portableName(className))) {
    requireWithin(tr("number of images per second"), perSecond, 0.001, 1000);
    if (className.trimmed().isEmpty()) {
        throw Error(tr("The captured images need a class."), tr("Type or choose one."));
    }
    makeFolder(m_folder);
}

void Recording::offer(const Frame& frame) {
    if (const auto slot = static_cast<qint64>(frame.seconds * m_perSecond + 1e-6);
        slot > m_lastSlot && m_count < recordingLimit) {
        saveImage(frame.pixels, m_folder + u'/' + frameName(m_clip, frame.number));
        m_lastSlot = slot;
        ++m_count;
    }
}

} // namespace pupil
