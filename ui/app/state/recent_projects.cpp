#include "ui/app/state/recent_projects.h"

#include <QSettings>

namespace pupil::ui {
namespace {

constexpr const char* key = "recentProjects";

} // namespace

QStringList recentProjects() {
    return QSettings().value(key).toStringList();
}

void rememberProject(const QString& file, const QString& folder) {
    QStringList paths = recentProjects();
    paths.removeAll(file);
    paths.removeAll(folder);
    paths.prepend(file.isEmpty() ? folder : file);
    constexpr int kept = 10;
    if (paths != recentProjects()) {
        QSettings().setValue(key, paths.mid(0, kept));
    }
}

} // namespace pupil::ui
