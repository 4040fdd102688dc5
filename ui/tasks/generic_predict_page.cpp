#include "ui/app/state/model_state.h"
#include "ui/tasks/generic_pages.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/model_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/page.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QPlainTextEdit>

namespace pupil::ui {
namespace {

class GenericPredictPage : public Page, public DropTarget {
public:
    explicit GenericPredictPage(ModelState& model) : m_model(model) {
        m_lines->setReadOnly(true);
        m_lines->setAccessibleName(tr("Predictions"));
        m_lines->setPlaceholderText(tr("Drop files or a folder here. The model gives its answer for each."));
        QPushButton* choose = primaryButton(tr("Choose files…"));
        QWidget* panel = modelPanel(model, [&model] {
            return model.current() ? taskUiFor(*model.current()).describe(*model.current()) : QString();
        });
        setParts(new QWidget, row({holder(column({m_problem, m_warnings, m_lines})),
                                   sidePanel(tr("Model"), column(), holder(column({panel, choose})))}));
        setHasContent(true);

        connect(choose, &QPushButton::clicked, this,
                [this] { takeFiles(QFileDialog::getOpenFileNames(this, tr("Choose files"))); });
        connect(&model, &ModelState::modelChanged, this, [this] { showSummary({}); });
        connect(&model, &ModelState::fileFailed, m_problem, &Notice::say);
        connect(&model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
    }

    bool takeFiles(const QStringList& paths) override {
        if (!paths.isEmpty()) {
            m_model.setInputs(paths);
            m_model.predictor().start([model = m_model.current(),
                                       paths](Job& job) { return model->predict({.paths = paths}, job); },
                                      [this](const Summary& summary) { showSummary(summary); });
        }
        return true;
    }

private:
    void showSummary(const Summary& summary) {
        m_problem->say({});
        m_warnings->say(summary.warnings.join(u'\n'));
        m_lines->setPlainText(summary.lines.join(u'\n'));
    }

    ModelState& m_model;
    Notice* m_problem = named("predictionProblem", new Notice(Notice::Tone::Problem));
    Notice* m_warnings = named("predictionWarnings", new Notice(Notice::Tone::Warning));
    QPlainTextEdit* m_lines = named("predictionLines", new QPlainTextEdit);
};

} // namespace

QWidget* genericPredictPage(ModelState& model) {
    return new GenericPredictPage(model);
}

} // namespace pupil::ui
