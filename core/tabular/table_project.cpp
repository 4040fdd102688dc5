#include "core/tabular/table_project.h"

#include "core/base/files.h"

#include <QDir>
#include <QJsonDocument>

namespace pupil {
namespace {

constexpr int tableProjectVersion = 1;

QString projectFileOf(const QString& tablePath) {
    return tableRunsFolder(tablePath) + "/project.json";
}

} // namespace

QString tableRunsFolder(const QString& tablePath) {
    return QFileInfo(tablePath).absoluteFilePath() + ".pupil-runs";
}

TableProject readTableProject(const Sheet& sheet) try {
    if (!QFile::exists(projectFileOf(sheet.path))) {
        return {};
    }
    const QJsonValue json = readJson(projectFileOf(sheet.path), 1 << 24);
    requireKnownFormat(json["format"].toInt(), tableProjectVersion, tr("project"));
    TableChoices choices = choicesFromJson(json["choices"]);
    choices.kinds.removeIf(
        [&](const std::pair<const QString&, ColumnKind&>& entry) { return sheet.find(entry.first) < 0; });
    for (QString* name : {&choices.target, &choices.user, &choices.item}) {
        *name = sheet.find(*name) < 0 ? QString() : *name;
    }
    if (!choices.titles.isEmpty()) {
        choices.titles = QDir::cleanPath(QFileInfo(sheet.path).dir().absoluteFilePath(choices.titles));
    }
    return {.choices = choices, .settings = json["training"].toObject()};
} catch (const Error& error) {
    throw error.about(projectFileOf(sheet.path));
}

void writeTableProject(const QString& tablePath, const TableProject& project) {
    TableChoices choices = project.choices;
    if (!choices.titles.isEmpty()) {
        choices.titles = QFileInfo(tablePath).absoluteDir().relativeFilePath(choices.titles);
    }
    makeFolder(tableRunsFolder(tablePath));
    writeFile(projectFileOf(tablePath), QJsonDocument({{"format", tableProjectVersion},
                                                       {"choices", toJson(choices)},
                                                       {"training", project.settings}})
                                            .toJson());
}

} // namespace pupil
