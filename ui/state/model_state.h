#pragma once

#include "core/jobs/job_runner.h"
#include "core/runs/subject.h"

#include <QImage>
#include <QTemporaryDir>

namespace pupil::ui {

/// The model in use, just trained or opened from a file, and its latest predictions.
class ModelState : public QObject {
    Q_OBJECT
public:
    struct Entry {
        Model model;
        QString path;        ///< Empty if it could not be saved.
        QString fingerprint; ///< Of its data, if it lies in its run's folder.
    };

    struct RowAnswers {
        SheetPointer sheet;
        QList<RowAnswer> answers;
    };

    ModelState();

    void use(const std::optional<Entry>& entry);
    void open(const QString& path);
    void saveAs(const QString& path); ///< Saves are done in turn, even once another model is in use.
    void adjust(std::optional<double> temperature, std::optional<double> threshold); ///< In its file too.

    void setPolicy(const Policy& policy); ///< Likewise.
    void predict(const QStringList& paths);
    void predict(const QImage& pasted);
    void setLooks(Looks looks); ///< Predicts again.

    void predictRows(const QString& tablePath);

    [[nodiscard]] std::optional<TaskKind> task() const {
        return m_model ? std::optional(taskOf(m_model->model)) : std::nullopt;
    }
    // Each is null unless the model is of that kind.
    [[nodiscard]] const Classifier* classifier() const { return as<Classifier>(); }
    [[nodiscard]] const TableModel* tableModel() const { return as<TableModel>(); }
    [[nodiscard]] const PictureGenerator* generator() const { return as<PictureGenerator>(); }
    [[nodiscard]] QStringList classes() const {
        return classifier() != nullptr ? classifier()->card().classes : QStringList();
    }
    [[nodiscard]] const RowAnswers& rowAnswers() const { return m_rowAnswers; }
    [[nodiscard]] QString path() const { return m_model ? m_model->path : QString(); }
    [[nodiscard]] QString fingerprint() const { return m_model ? m_model->fingerprint : QString(); }
    [[nodiscard]] bool isUnsaved() const { return m_model && m_model->path.isEmpty(); }
    [[nodiscard]] Looks looks() const { return m_looks; }
    [[nodiscard]] const Predictions& predictions() const { return m_predictions; }
    [[nodiscard]] const QStringList& predictedPaths() const { return m_predicted; } ///< As they were given.
    [[nodiscard]] const std::optional<Entry>& entry() const { return m_model; }
    [[nodiscard]] JobRunner& opener() { return m_opener; }
    [[nodiscard]] JobRunner& saver() { return m_saver; }
    [[nodiscard]] JobRunner& predictor() { return m_predictor; }

Q_SIGNALS:
    void modelChanged();
    void predictionsChanged();
    void fileFailed(const QString& message); ///< In opening, or in saving the model in use.
    void refused(const QString& message);    ///< In saving one that no longer is.

private:
    template <class Kind>
    [[nodiscard]] const Kind* as() const {
        return m_model ? std::get_if<Kind>(&m_model->model) : nullptr;
    }
    void show(const std::optional<Entry>& entry);
    void change(const std::function<Classifier(const Classifier&)>& how);
    void save(const Entry& entry);
    void predict(const QStringList& paths, const std::function<void()>& prepare);

    std::optional<Entry> m_model;
    std::optional<Entry> m_saving; ///< What that will be once the saves under way are done.
    int m_serial = 0;              ///< Tells that model from those used before.
    RowAnswers m_rowAnswers;
    Looks m_looks = Looks::One;
    QStringList m_predicted;
    Predictions m_predictions;
    QTemporaryDir m_pasted;
    int m_pasteCount = 0;
    JobRunner m_opener{this};
    JobRunner m_saver{this};
    JobRunner m_predictor{this};
};

} // namespace pupil::ui
