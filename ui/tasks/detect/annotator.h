#pragma once

#include "core/tasks/detect/proposer.h"
#include "ui/app/state/project_state.h"
#include "ui/pages/data/image_grid.h"
#include "ui/tasks/detect/box_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QTimer>

namespace pupil::ui {

/// Goes through a grid's images, and saves the boxes that are drawn on each. Once a few have some, it
/// proposes them on those that have none. It stays with an image that an edit takes out of the grid.
class Annotator : public QWidget {
    Q_OBJECT
public:
    Annotator(ImageGrid& grid, ProjectState& project, DataState& state, std::function<void()> close);

    [[nodiscard]] bool isProposing() const { return m_runner.isRunning(); }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QWidget* makeTools();
    [[nodiscard]] const Item* item() const { return m_data.dataset().find(m_id); }
    void open(int row);
    void step(int by);
    void save(Origin origin, const QList<NamedBox>& boxes, const QString& title);
    void accept();
    void propose();
    void showProposals(const QList<NamedBox>& boxes);
    void followData();
    void showStatus();
    void chooseClass(const QString& name);

    ImageGrid& m_grid;
    ProjectState& m_project;
    DataState& m_data;
    std::function<void()> m_close;
    int m_id = -1;
    int m_row = 0;
    bool m_isTouched = false; ///< The user has changed this image's boxes, or turned the proposals down.
    QList<NamedBox> m_proposed;
    QStringList m_classNames; ///< That are offered.
    QString m_problem;
    std::shared_ptr<BoxProposer> m_proposer = std::make_shared<BoxProposer>();

    BoxEditor* m_editor;
    QLabel* m_title;
    QLabel* m_status;
    QComboBox* m_class;
    QCheckBox* m_clicks;
    QSpinBox* m_side;
    QCheckBox* m_proposes;
    QPushButton* m_accept;
    QPushButton* m_discard;
    QPushButton* m_empty;
    QTimer m_settling; ///< Until the project has saved all that the editor already shows.
    QTimer m_ticker;
    JobRunner m_runner{this};
};

} // namespace pupil::ui
