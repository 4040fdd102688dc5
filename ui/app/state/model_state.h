#pragma once

#include "core/jobs/job_runner.h"
#include "core/task/predictor.h"
#include "core/vision/classifier.h"
#include "ui/app/state/messenger.h"

#include <QImage>
#include <QTemporaryDir>

namespace pupil::ui {

/// The model in use, just trained or opened from a file, and its latest predictions.
class ModelState : public QObject {
    Q_OBJECT
public:
    struct Entry {
        PredictorPointer model;
        QString path;        ///< Empty if it could not be saved.
        QString fingerprint; ///< Of its data, if it lies in its run's folder.
    };

    explicit ModelState(Messenger& messenger);

    void use(const std::optional<Entry>& entry);
    void open(const QString& path);
    void openToPredict(const QString& path); ///< And goes to that step.
    void saveAs(const QString& path);        ///< Saves are done in turn, even once another model is in use.
    /// With one that has its weights and another threshold, in its file too. Work on it goes on.
    void replace(const PredictorPointer& model);
    // These are for a Classifier, and do nothing to any other model.
    void adjust(std::optional<double> temperature, std::optional<double> threshold); ///< In its file too.

    void setPolicy(const Policy& policy); ///< Likewise.
    void setLimitShift(double shift);     ///< Likewise.
    void predict(const QStringList& paths);
    void predict(const QImage& pasted);
    void setLooks(Looks looks); ///< Predicts again.

    /// The files that a task's own page has predicted on. No export replaces them while this model is in use.
    void setInputs(const QStringList& paths) { m_predicted = paths; }

    [[nodiscard]] PredictorPointer current() const { return m_model ? m_model->model : nullptr; }
    /// Null unless the model in use is a `Model`.
    template <class Model>
    [[nodiscard]] const Model* as() const {
        return dynamic_cast<const Model*>(current().get());
    }
    [[nodiscard]] const Classifier* classifier() const { return as<Classifier>(); }
    [[nodiscard]] QStringList classes() const {
        return classifier() != nullptr ? classifier()->card().classes : QStringList();
    }

    [[nodiscard]] QString path() const { return m_model ? m_model->path : QString(); }
    [[nodiscard]] QString fingerprint() const { return m_model ? m_model->fingerprint : QString(); }
    [[nodiscard]] bool isUnsaved() const { return m_model && m_model->path.isEmpty(); }
    [[nodiscard]] Looks looks() const { return m_looks; }
    [[nodiscard]] const Predictions& predictions() const { return m_predictions; }
    /// By path, the answers of the model before this one, if that was asked about the same images.
    [[nodiscard]] const QHash<QString, QStringList>& earlierAnswers() const { return m_earlier; }
    [[nodiscard]] const QStringList& predictedPaths() const { return m_predicted; } ///< As they were given.
    [[nodiscard]] const std::optional<Entry>& entry() const { return m_model; }
    [[nodiscard]] JobRunner& opener() { return m_opener; }
    [[nodiscard]] JobRunner& saver() { return m_saver; }
    // A task's own pages may use these two. The status bar shows them, and another model cancels them.
    [[nodiscard]] JobRunner& predictor() { return m_predictor; }
    [[nodiscard]] JobRunner& evaluator() { return m_evaluator; }

    QString device = "auto"; ///< For many images at once.

Q_SIGNALS:
    void modelChanged();
    void predictionsChanged();
    void fileFailed(const QString& message); ///< In opening, or in saving the model in use.
private:
    void show(const std::optional<Entry>& entry, bool isSameNetwork = false);
    void change(const std::function<Classifier(const Classifier&)>& how);
    void save(const Entry& entry);
    void predict(const QStringList& paths, const std::function<void()>& prepare);

    Messenger& m_messenger;
    std::optional<Entry> m_model;
    std::optional<Entry> m_saving; ///< What that will be once the saves under way are done.
    int m_serial = 0;              ///< Tells that model from those used before.

    Looks m_looks = Looks::One;
    QStringList m_predicted;
    Predictions m_predictions;
    QHash<QString, QStringList> m_earlier;
    QTemporaryDir m_pasted;
    int m_pasteCount = 0;
    JobRunner m_opener{this};
    JobRunner m_saver{this};
    JobRunner m_predictor{this};
    JobRunner m_evaluator{this};
};

} // namespace pupil::ui
