#pragma once

#include "ui/widgets/page.h"

class QLabel;

namespace pupil::ui {

class Notice;
class PictureGrid;
class PictureModel;
class Table;
class TextTableModel;

/// What is wrong with the data, kind by kind, each with the pictures concerned and a remedy.
class HealthPage : public Page {
    Q_OBJECT
public:
    explicit HealthPage(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] Problem problem() const;
    [[nodiscard]] QList<Finding> chosenFindings() const; ///< Those with a selected picture, or else all.
    void showHealth();
    void showFindings(bool isUpdate);
    void showStatus();
    void applyRemedy();

    TextTableModel* m_kinds;
    Table* m_kindTable;
    PictureModel* m_pictures;
    PictureGrid* m_grid;
    QLabel* m_title;
    QLabel* m_help;
    QLabel* m_scope;
    Notice* m_status;
    QPushButton* m_study;
    QPushButton* m_remedy;
    QPushButton* m_dismiss;
    bool m_userChose = false;
};

} // namespace pupil::ui
