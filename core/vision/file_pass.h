#pragma once

// Shows a model a list of files, with the help of the job's process group.

#include "core/vision/outputs.h"
#include "core/vision/views.h"

namespace pupil {

class ImageModel;

struct FileHandlers {
    std::function<void(const QStringList& files, const Outputs&)> batch;
    std::function<void(const Error&)> unreadable;
};

void inferFiles(const QStringList& files, ImageModel& model, Looks looks, Job& job, const QString& stage,
                const FileHandlers& handlers);
void helpToPredict(const QByteArray& details, Job& job); ///< What the other workers do meanwhile.

} // namespace pupil
