//! The list of all operations, from which the routes and the OpenAPI document are drawn.

use crate::{operation::Operation, operations};

pub trait Visitor {
    fn visit<O: Operation>(&mut self);
}

pub fn visit_all(visitor: &mut impl Visitor) {
    visitor.visit::<operations::Remember>();
    visitor.visit::<operations::Checkpoint>();
    visitor.visit::<operations::CheckClaim>();
    visitor.visit::<operations::CheckCheckpoint>();
    visitor.visit::<operations::ListClaims>();
    visitor.visit::<operations::GetClaim>();
    visitor.visit::<operations::ExplainClaim>();
    visitor.visit::<operations::ConfirmClaim>();
    visitor.visit::<operations::ConfirmClaims>();
    visitor.visit::<operations::RetireClaim>();
    visitor.visit::<operations::EnforceClaim>();
    visitor.visit::<operations::PurgeClaim>();
    visitor.visit::<operations::Recheck>();
    visitor.visit::<operations::CaptureTurn>();
    visitor.visit::<operations::GetContext>();
    visitor.visit::<operations::Recall>();
    visitor.visit::<operations::GetStatus>();
    visitor.visit::<operations::GetStats>();
    visitor.visit::<operations::GetInbox>();
    visitor.visit::<operations::ReadInbox>();
    visitor.visit::<operations::ListEvents>();
    visitor.visit::<operations::GetSettled>();
    visitor.visit::<operations::ListFaults>();
    visitor.visit::<operations::GetAudit>();
    visitor.visit::<operations::RunAudit>();
    visitor.visit::<operations::IssuePackets>();
    visitor.visit::<operations::AnswerPacket>();
    visitor.visit::<operations::ListTensions>();
    visitor.visit::<operations::GetTension>();
    visitor.visit::<operations::ExplainTension>();
    visitor.visit::<operations::CreateTension>();
    visitor.visit::<operations::FlagConflict>();
    visitor.visit::<operations::ResolveTension>();
    visitor.visit::<operations::ReopenTension>();
    visitor.visit::<operations::ProposeRuling>();
    visitor.visit::<operations::RateTension>();
    visitor.visit::<operations::DeleteTension>();
    visitor.visit::<operations::ListRulings>();
    visitor.visit::<operations::ListSuspects>();
    visitor.visit::<operations::DismissSuspect>();
    visitor.visit::<operations::ReviewSuspect>();
    visitor.visit::<operations::Import>();
    visitor.visit::<operations::ListImports>();
    visitor.visit::<operations::Export>();
    visitor.visit::<operations::Restore>();
    visitor.visit::<operations::GetCaller>();
    visitor.visit::<operations::ListProjects>();
    visitor.visit::<operations::CreateProject>();
    visitor.visit::<operations::DeleteProject>();
    visitor.visit::<operations::CreateUserTokens>();
    visitor.visit::<operations::ListActors>();
    visitor.visit::<operations::AddActor>();
    visitor.visit::<operations::ChangeRole>();
    visitor.visit::<operations::RemoveActor>();
    visitor.visit::<operations::ListTokens>();
    visitor.visit::<operations::CreateToken>();
    visitor.visit::<operations::CreateAgentToken>();
    visitor.visit::<operations::RevokeToken>();
    visitor.visit::<operations::ListWebhooks>();
    visitor.visit::<operations::AddWebhook>();
    visitor.visit::<operations::TestWebhook>();
    visitor.visit::<operations::RemoveWebhook>();
    visitor.visit::<operations::GetSettings>();
    visitor.visit::<operations::ChangeSetting>();
}
