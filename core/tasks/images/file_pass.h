#pragma once

// Shows a model a list of files, with the help of the job's team.

#include "core/tasks/images/outputs.h"
#include "core/tasks/images/views.h"

namespace pupil {

class ImageModel;

struct FileHandlers {
    std::function<void(const QStringList& files, const Outputs&)> batch;
    std::function<void(const QString& file, const QString& reason)> unreadable;
};

void goThrough(const QStringList& files, ImageModel& model, Looks looks, Job& job, const QString& stage,
               const FileHandlers& handlers);
void helpToPredict(const QByteArray& order, Job& job); ///< What the other workers do meanwhile.

} // namespace pupil
