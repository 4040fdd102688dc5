#include "core/base/files.h"
#include "core/records/run_files.h"
#include "core/runs/kinds.h"
#include "core/tasks/tables/table_task.h"

#include <QDir>
#include <QJsonDocument>

namespace pupil {
namespace {

class TableSubject : public Subject {
public:
    explicit TableSubject(TablePointer data) : m_data(std::move(data)) {}

    [[nodiscard]] TaskKind task() const override { return m_data->task(); }
    [[nodiscard]] QString source() const override { return m_data->sheet->path; }
    [[nodiscard]] SplitCounts counts() const override {
        return {{static_cast<int>(m_data->training.size()), static_cast<int>(m_data->validation.size()), 0}};
    }
    [[nodiscard]] QString fingerprint() const override { return m_data->fingerprint; }
    [[nodiscard]] QByteArray snapshot(const QString& runPath) const override {
        return QJsonDocument({{"file", source()},
                              {"from_run", QDir(runPath).relativeFilePath(source())},
                              {"choices", toJson(m_data->choices)},
                              {"fingerprint", fingerprint()}})
            .toJson();
    }

    [[nodiscard]] Setup plan(TrainingConfig config) const override {
        return {.subject = shared_from_this(),
                .config = config,
                .recipe = makeRecipe(config, {.trainingCount = counts().count(Split::Train)}),
                .warnings = m_data->warnings};
    }
    [[nodiscard]] std::unique_ptr<NetworkTask> makeTask(const TrainingConfig& config, const Recipe& recipe,
                                                        Job& job, const EventSink& sink) const override {
        return std::make_unique<TableTask>(m_data, config, recipe, job, sink);
    }
    [[nodiscard]] Findings examine(const Model& model, const Outputs& /*known*/, Job& job) const override {
        const auto* own = std::get_if<TableModel>(&model);
        if (own == nullptr || own->card().fingerprint != fingerprint()) {
            throw foreignModel();
        }
        return {.assessment = own->assess(m_data->inputs, m_data->truths, m_data->validation, job)};
    }

private:
    TablePointer m_data;
};

/// The table may have moved together with the run.
SubjectPointer readTableSubject(const QString& runPath, Job& job) {
    const QJsonValue json = readJson(runPath + run_files::table, 1 << 24);
    const QString beside = QDir::cleanPath(QDir(runPath).absoluteFilePath(json["from_run"].toString()));
    const QString path = QFileInfo(beside).isFile() ? beside : json["file"].toString();
    const TablePointer data = makeTableData(readSheet(path, job), choicesFromJson(json["choices"]), job);
    if (data->fingerprint != json["fingerprint"].toString()) {
        throw Error(tr("The table has changed since the run began."),
                    tr("Put the earlier file back, or open it again and train a new run."))
            .about(path);
    }
    return subjectOf(data);
}

} // namespace

SubjectPointer subjectOf(const TablePointer& table) {
    return std::make_shared<TableSubject>(table);
}

Kind tableKind() {
    return {.read = readTableSubject,
            .join = [](const Invitation& invitation, Job& job) -> std::unique_ptr<NetworkTask> {
                return std::make_unique<TableTask>(invitation, job);
            },
            .open = [](const QByteArray& bytes, const QString& /*device*/) -> Model {
                return TableModel(bytes);
            }};
}

} // namespace pupil
