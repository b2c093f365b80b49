// Written by scripts/handler-tables.ts from facts of AWS's registry schemas. Do not edit.
export const HANDLER_CALLS: string = `
ACMPCA::Certificate acm-pca  Issue~ Get~  
ACMPCA::CertificateAuthority acm-pca acm-pca:R:A:certificate-authority/% Create~ Describe~ Update~ Delete~
ACMPCA::CertificateAuthorityActivation acm-pca  ImportCertificateAuthorityCertificate,UpdateCertificateAuthority GetCertificateAuthorityCertificate,DescribeCertificateAuthority UpdateCertificateAuthority UpdateCertificateAuthority
ACMPCA::Permission acm-pca  Create~ List~s  Delete~
AIOps::InvestigationGroup aiops aiops:R:A:investigation-group/% Create~ Get~,List~s Update~ Delete~
APS::AnomalyDetector aps  Create~ Describe~ Put~ Delete~
APS::ResourcePolicy aps  Put~ Describe~ Put~ Delete~
APS::RuleGroupsNamespace aps  Create~ Describe~ Put~ Delete~
APS::Scraper aps aps:R:A:scraper/% Create~ Describe~ Update~ Delete~
APS::Workspace aps aps:R:A:workspace/% Create~ Describe~ Update~Alias,Update~Configuration Delete~
ARCRegionSwitch::Plan arc-region-switch arc-region-switch:R:A:plan/% Create~ Get~ Update~ Delete~
ARCZonalShift::AutoshiftObserverNotificationStatus arc-zonal-shift  Update~ Get~  Update~
ARCZonalShift::ZonalAutoshiftConfiguration arc-zonal-shift  CreatePracticeRunConfiguration GetManagedResource Update~ DeletePracticeRunConfiguration
AWSExternalAnthropic::Workspace aws-external-anthropic aws-external-anthropic:R:A:workspace/% Create~ Get~ Update~ Archive~
AccessAnalyzer::Analyzer access-analyzer access-analyzer:R:A:analyzer/% Create~ List~s,Get~ Update~ Delete~
AmazonMQ::Broker mq  Create~ Describe~ Update~ Delete~
AmazonMQ::Configuration mq mq:R:A:configuration:% Create~ Describe~ Update~ Delete~
Amplify::App amplify amplify:R:A:apps/% Create~ Get~ Update~ Delete~
Amplify::Branch amplify  Create~ Get~ Update~ Delete~
Amplify::Domain amplify  Create~Association Get~Association Update~Association Delete~Association
AmplifyUIBuilder::Component amplifyuibuilder  Create~ Get~ Update~ Delete~
AmplifyUIBuilder::Form amplifyuibuilder  Create~ Get~ Update~ Delete~
AmplifyUIBuilder::Theme amplifyuibuilder  Create~ Get~ Update~ Delete~
ApiGateway::Account apigateway apigateway:R::/account/% PATCH GET PATCH PATCH
ApiGateway::ApiKey apigateway apigateway:R::/apikeys/% POST GET PATCH DELETE
ApiGateway::Authorizer apigateway  POST GET PATCH DELETE
ApiGateway::BasePathMapping apigateway  POST GET PATCH DELETE
ApiGateway::BasePathMappingV2 apigateway  POST GET PATCH DELETE
ApiGateway::ClientCertificate apigateway apigateway:R::/clientcertificates/% POST GET PATCH DELETE
ApiGateway::Deployment apigateway  POST GET PATCH DELETE
ApiGateway::DocumentationPart apigateway  POST GET PATCH DELETE
ApiGateway::DocumentationVersion apigateway  POST GET PATCH DELETE
ApiGateway::DomainName apigateway apigateway:R::/domainnames/% POST GET PATCH DELETE
ApiGateway::DomainNameAccessAssociation apigateway  POST GET  DELETE
ApiGateway::DomainNameV2 apigateway  POST GET PATCH DELETE
ApiGateway::GatewayResponse apigateway  PUT,GET GET GET,PUT DELETE
ApiGateway::Method apigateway  PUT,GET GET GET,DELETE,PUT DELETE
ApiGateway::Model apigateway  POST GET PATCH DELETE
ApiGateway::RequestValidator apigateway  POST GET PATCH DELETE
ApiGateway::Resource apigateway  POST GET PATCH DELETE
ApiGateway::RestApi apigateway apigateway:R::/restapis/% POST GET PATCH DELETE
ApiGateway::Stage apigateway  POST GET PATCH DELETE
ApiGateway::UsagePlan apigateway apigateway:R::/usageplans/% POST GET PATCH DELETE
ApiGateway::UsagePlanKey apigateway  POST GET  DELETE
ApiGateway::VpcLink apigateway apigateway:R::/vpclinks/% POST GET PATCH DELETE
ApiGatewayV2::Api apigateway apigateway:R::/apis/% POST GET PATCH DELETE
ApiGatewayV2::ApiMapping apigateway  POST GET PATCH DELETE
ApiGatewayV2::Authorizer apigateway  POST GET PATCH DELETE
ApiGatewayV2::Deployment apigateway  POST GET PATCH DELETE
ApiGatewayV2::DomainName apigateway apigateway:R::/domainnames/% POST GET PATCH DELETE
ApiGatewayV2::Integration apigateway  POST GET PATCH DELETE
ApiGatewayV2::IntegrationResponse apigateway  POST GET PATCH DELETE
ApiGatewayV2::Model apigateway  POST GET PATCH DELETE
ApiGatewayV2::Route apigateway  POST GET PATCH DELETE
ApiGatewayV2::RouteResponse apigateway  POST GET PATCH DELETE
ApiGatewayV2::RoutingRule apigateway  Create~ Get~ Update~ Delete~
ApiGatewayV2::Stage apigateway  POST GET PATCH DELETE
ApiGatewayV2::VpcLink apigateway apigateway:R::/vpclinks/% POST GET PATCH DELETE
AppConfig::Application appconfig appconfig:R:A:application/% Create~ Get~ Update~ Delete~
AppConfig::ConfigurationProfile appconfig  Create~ Get~ Update~ Delete~
AppConfig::Deployment appconfig  Start~ Get~  Stop~
AppConfig::DeploymentStrategy appconfig appconfig:R:A:deploymentstrategy/% Create~ Get~ Update~ Delete~
AppConfig::Environment appconfig  Create~ Get~ Update~ Delete~
AppConfig::Extension appconfig  Create~ Get~ Update~ Delete~
AppConfig::ExtensionAssociation appconfig appconfig:R:A:extensionassociation/% Create~ Get~ Update~ Delete~
AppConfig::HostedConfigurationVersion appconfig  Create~ Get~  Delete~
AppFlow::Connector appflow appflow:R:A:connector/% Register~ Describe~ Update~Registration UnRegister~
AppFlow::ConnectorProfile appflow appflow:R:A:connectorprofile/% Create~ Describe~s Update~ Delete~
AppFlow::Flow appflow appflow:R:A:flow/% Create~ Describe~ Update~ Delete~
AppIntegrations::Application app-integrations app-integrations:R:A:application/% Create~ Get~ Update~ Delete~
AppIntegrations::DataIntegration app-integrations app-integrations:R:A:data-integration/% Create~ Get~ Update~ Delete~
AppIntegrations::EventIntegration app-integrations app-integrations:R:A:event-integration/% Create~ Get~ Update~ Delete~
AppRunner::AutoScalingConfiguration apprunner  Create~ Describe~  Delete~
AppRunner::ObservabilityConfiguration apprunner  Create~ Describe~  Delete~
AppRunner::Service apprunner  Create~ Describe~ Update~ Delete~
AppRunner::VpcConnector apprunner  Create~ Describe~  Delete~
AppRunner::VpcIngressConnection apprunner  Create~ Describe~ Update~ Delete~
AppStream::AppBlock appstream appstream:R:A:app-block/% Create~ Describe~s TagResource,UntagResource Delete~
AppStream::AppBlockBuilder appstream appstream:R:A:app-block-builder/% Create~ Describe~s Update~ Delete~
AppStream::Application appstream appstream:R:A:application/% Create~ Describe~s Update~ Delete~
AppStream::ApplicationEntitlementAssociation appstream  AssociateApplicationToEntitlement ListEntitledApplications  DisassociateApplicationFromEntitlement
AppStream::ApplicationFleetAssociation appstream  AssociateApplicationFleet Describe~s  DisassociateApplicationFleet
AppStream::DirectoryConfig appstream  Create~ Describe~s Update~ Delete~
AppStream::Entitlement appstream  Create~ Describe~s Update~ Delete~
AppStream::ImageBuilder appstream appstream:R:A:image-builder/% Create~ Describe~s  Delete~
AppStream::Stack appstream appstream:R:A:stack/% Create~ Describe~s Update~ Delete~
AppStream::StackUserAssociation appstream  BatchAssociateUserStack DescribeUserStackAssociations  BatchDisassociateUserStack
AppSync::Api appsync appsync:R:A:apis/% Create~ Get~ Update~ Delete~
AppSync::ChannelNamespace appsync  Create~ Get~ Update~ Delete~
AppSync::DataSource appsync  Create~ Get~ Update~ Delete~
AppSync::DomainName appsync appsync:R:A:domainnames/% Create~ Get~ Update~ Delete~
AppSync::DomainNameApiAssociation appsync  AssociateApi GetApiAssociation AssociateApi DisassociateApi
AppSync::FunctionConfiguration appsync  CreateFunction GetFunction UpdateFunction DeleteFunction
AppSync::GraphQLApi appsync appsync:R:A:apis/% CreateGraphqlApi GetGraphqlApi,GetGraphqlApiEnvironmentVariables UpdateGraphqlApi DeleteGraphqlApi
AppSync::Resolver appsync  Create~ Get~ Update~ Delete~
AppSync::SourceApiAssociation appsync  AssociateSourceGraphqlApi,AssociateMergedGraphqlApi Get~,List~s Update~ DisassociateSourceGraphqlApi,DisassociateMergedGraphqlApi
AppTest::TestCase apptest apptest:R:A:testcase/% Create~ Get~ Update~ Delete~
ApplicationAutoScaling::ScalableTarget application-autoscaling application-autoscaling:R:A:scalable-target/% Register~ Describe~s PutScheduledAction Deregister~
ApplicationAutoScaling::ScalingPolicy application-autoscaling  Put~ DescribeScalingPolicies Put~ Delete~
ApplicationInsights::Application applicationinsights  Create~ Describe~ Update~ Delete~
ApplicationSignals::Discovery application-signals  Start~ ListServices  
ApplicationSignals::GroupingConfiguration application-signals  Put~ ListGroupingAttributeDefinitions Put~ Delete~
ApplicationSignals::ServiceLevelObjective application-signals application-signals:R:A:slo/% Create~ Get~ Update~ Delete~
Athena::CapacityReservation athena athena:R:A:capacity-reservation/% Create~ Get~ Update~ Delete~
Athena::DataCatalog athena athena:R:A:datacatalog/% Create~ Get~ Update~ Delete~
Athena::NamedQuery athena  Create~ Get~  Delete~
Athena::PreparedStatement athena  Create~ Get~ Update~ Delete~
Athena::WorkGroup athena athena:R:A:workgroup/% Create~ Get~ Update~ Delete~
AuditManager::Assessment auditmanager auditmanager:R:A:assessment/% Create~ Get~ Update~ Delete~
AuditManager::AssessmentFramework auditmanager auditmanager:R:A:assessmentFramework/% Create~ Get~ Update~ Delete~
AutoScaling::AutoScalingGroup autoscaling  Create~  Update~ Delete~
AutoScaling::LaunchConfiguration autoscaling  Create~ Describe~s  Delete~
AutoScaling::LifecycleHook autoscaling  Put~ Describe~s Put~ Delete~
AutoScaling::ScalingPolicy autoscaling  Put~ DescribePolicies Put~ DeletePolicy
AutoScaling::ScheduledAction autoscaling  PutScheduledUpdateGroupAction Describe~s PutScheduledUpdateGroupAction Delete~
AutoScaling::WarmPool autoscaling  Put~ Describe~ Put~ Delete~
B2BI::Capability b2bi b2bi:R:A:capability/% Create~ Get~ Update~ Delete~
B2BI::Partnership b2bi b2bi:R:A:partnership/% Create~ Get~ Update~ Delete~
B2BI::Profile b2bi b2bi:R:A:profile/% Create~ Get~ Update~ Delete~
B2BI::Transformer b2bi b2bi:R:A:transformer/% Create~ Get~ Update~ Delete~
BCM::Dashboard bcm-dashboards  Create~ Get~ Update~ Delete~
BCMDataExports::Export bcm-data-exports bcm-data-exports:R:A:export/% Create~ Get~ Update~ Delete~
Backup::BackupPlan backup backup:R:A:backup-plan:% Create~ Get~ Update~ Delete~
Backup::BackupSelection backup  Create~ Get~  Delete~
Backup::BackupVault backup backup:R:A:backup-vault:% Create~ Describe~ Put~AccessPolicy,Put~Notifications,Put~LockConfiguration Delete~
Backup::Framework backup  Create~ Describe~ Update~ Delete~
Backup::LegalHold backup backup:R:A:legal-hold:% Create~ Get~ TagResource,UntagResource Cancel~
Backup::LogicallyAirGappedBackupVault backup backup:R:A:backup-vault:% Create~ DescribeBackupVault,GetBackupVaultNotifications,GetBackupVaultAccessPolicy PutBackupVaultAccessPolicy,PutBackupVaultNotifications,PutBackupVaultLockConfiguration DeleteBackupVault
Backup::ReportPlan backup  Create~ Describe~ Update~ Delete~
Backup::RestoreTestingPlan backup  Create~ Get~ Update~ Delete~
Backup::RestoreTestingSelection backup  Create~ Get~ Update~ Delete~
Backup::TieringConfiguration backup  Create~ Get~ Update~ Delete~
BackupGateway::Hypervisor backup-gateway backup-gateway:R:A:hypervisor/% Import~Configuration Get~,List~s Update~ Delete~
Batch::ComputeEnvironment batch batch:R:A:compute-environment/% Create~ Describe~s Update~ Delete~
Batch::ConsumableResource batch batch:R:A:consumable-resource/% Create~ Describe~ Update~ Delete~
Batch::JobDefinition batch batch:R:A:job-definition/% Register~ Describe~s Register~,Deregister~ Deregister~
Batch::JobQueue batch batch:R:A:job-queue/% Create~ Describe~s Update~ Delete~
Batch::QuotaShare batch  Create~ Describe~ Update~ Delete~
Batch::SchedulingPolicy batch batch:R:A:scheduling-policy/% Create~ DescribeSchedulingPolicies Update~ Delete~
Batch::ServiceEnvironment batch batch:R:A:service-environment/% Create~ Describe~s Update~ Delete~
BcmPricingCalculator::BillScenario bcm-pricing-calculator bcm-pricing-calculator::A:bill-scenario/% Create~ Get~ Update~ Delete~
Bedrock::Agent bedrock bedrock:R:A:agent/% Create~ Get~ Update~ Delete~
Bedrock::AgentAlias bedrock  Create~ Get~ Update~ Delete~
Bedrock::ApplicationInferenceProfile bedrock bedrock:R:A:application-inference-profile/% CreateInferenceProfile GetInferenceProfile TagResource,UntagResource DeleteInferenceProfile
Bedrock::AutomatedReasoningPolicy bedrock bedrock:R:A:automated-reasoning-policy/% Create~ Get~ Update~ Delete~
Bedrock::AutomatedReasoningPolicyVersion bedrock  Create~ GetAutomatedReasoningPolicy  DeleteAutomatedReasoningPolicy
Bedrock::Blueprint bedrock bedrock:R:A:blueprint/% Create~ Get~ Update~ Delete~
Bedrock::DataAutomationLibrary bedrock bedrock:R:A:data-automation-library/% Create~ Get~ Update~ Delete~
Bedrock::DataAutomationProject bedrock bedrock:R:A:data-automation-project/% Create~ Get~ Update~ Delete~
Bedrock::DataSource bedrock  Create~ Get~ Update~ Delete~
Bedrock::EnforcedGuardrailConfiguration bedrock  Put~ ListEnforcedGuardrailsConfiguration Put~ Delete~
Bedrock::Flow bedrock bedrock:R:A:flow/% Create~ Get~ Update~ Delete~
Bedrock::FlowAlias bedrock  Create~ Get~ Update~ Delete~
Bedrock::FlowVersion bedrock  Create~ Get~  Delete~
Bedrock::Guardrail bedrock bedrock:R:A:guardrail/% Create~ Get~ Update~ Delete~
Bedrock::GuardrailVersion bedrock  Create~ GetGuardrail  DeleteGuardrail
Bedrock::IntelligentPromptRouter bedrock bedrock:R:A:prompt-router/% CreatePromptRouter GetPromptRouter TagResource,UntagResource DeletePromptRouter
Bedrock::KnowledgeBase bedrock bedrock:R:A:knowledge-base/% Create~ Get~ Update~ Delete~
Bedrock::KnowledgeBasePolicy bedrock  PutResourcePolicy GetResourcePolicy PutResourcePolicy DeleteResourcePolicy
Bedrock::Prompt bedrock bedrock:R:A:prompt/% Create~ Get~ Update~ Delete~
Bedrock::PromptVersion bedrock  Create~ GetPrompt  DeletePrompt
Bedrock::ResourcePolicy bedrock  Put~ Get~ Put~ Delete~
BedrockAgentCore::ApiKeyCredentialProvider bedrock-agentcore  Create~ Get~ Update~ Delete~
BedrockAgentCore::BrowserCustom bedrock-agentcore bedrock-agentcore:R:A:browser-custom/% CreateBrowser GetBrowser TagResource,UntagResource DeleteBrowser
BedrockAgentCore::BrowserProfile bedrock-agentcore bedrock-agentcore:R:A:browser-profile/% Create~ Get~ TagResource,UntagResource Delete~
BedrockAgentCore::CodeInterpreterCustom bedrock-agentcore bedrock-agentcore:R:A:code-interpreter-custom/% CreateCodeInterpreter GetCodeInterpreter TagResource,UntagResource DeleteCodeInterpreter
BedrockAgentCore::ConfigurationBundle bedrock-agentcore bedrock-agentcore:R:A:configuration-bundle/% Create~ Get~ Update~ Delete~
BedrockAgentCore::Dataset bedrock-agentcore bedrock-agentcore:R:A:dataset/% Create~ Get~ Update~ Delete~
BedrockAgentCore::Evaluator bedrock-agentcore bedrock-agentcore:R:A:evaluator/% Create~ Get~ Update~ Delete~
BedrockAgentCore::Gateway bedrock-agentcore bedrock-agentcore:R:A:gateway/% Create~ Get~ Update~ Delete~
BedrockAgentCore::GatewayTarget bedrock-agentcore  Create~ Get~ Update~ Delete~
BedrockAgentCore::Harness bedrock-agentcore bedrock-agentcore:R:A:harness/% Create~ Get~ Update~ Delete~
BedrockAgentCore::HarnessEndpoint bedrock-agentcore  Create~ Get~ Update~ Delete~
BedrockAgentCore::Memory bedrock-agentcore bedrock-agentcore:R:A:memory/% Create~ Get~ Update~ Delete~
BedrockAgentCore::OAuth2CredentialProvider bedrock-agentcore  CreateOauth2CredentialProvider,CreateTokenVault GetOauth2CredentialProvider UpdateOauth2CredentialProvider DeleteOauth2CredentialProvider
BedrockAgentCore::OnlineEvaluationConfig bedrock-agentcore bedrock-agentcore:R:A:online-evaluation-config/% Create~ Get~ Update~ Delete~
BedrockAgentCore::PaymentConnector bedrock-agentcore  Create~ Get~ Update~ Delete~
BedrockAgentCore::PaymentCredentialProvider bedrock-agentcore  Create~ Get~ Update~ Delete~
BedrockAgentCore::PaymentManager bedrock-agentcore bedrock-agentcore:R:A:payment-manager/% Create~ Get~ Update~ Delete~
BedrockAgentCore::Policy bedrock-agentcore  Create~ Get~ Update~ Delete~
BedrockAgentCore::PolicyEngine bedrock-agentcore bedrock-agentcore:R:A:policy-engine/% Create~ Get~ Update~ Delete~
BedrockAgentCore::ResourcePolicy bedrock-agentcore  Put~ Get~ Put~ Delete~
BedrockAgentCore::Runtime bedrock-agentcore bedrock-agentcore:R:A:runtime/% CreateAgent~,CreateAgent~Endpoint GetAgent~,GetAgent~Endpoint UpdateAgent~,UpdateAgent~Endpoint DeleteAgent~,DeleteAgent~Endpoint
BedrockAgentCore::RuntimeEndpoint bedrock-agentcore  CreateAgent~ GetAgent~ UpdateAgent~ DeleteAgent~
BedrockAgentCore::WorkloadIdentity bedrock-agentcore  Create~ Get~ Update~ Delete~
BedrockMantle::Project bedrock-mantle bedrock-mantle:R:A:project/% Create~ Get~ Update~ Archive~
Billing::BillingView billing billing::A:billingview/% Create~ Get~ Update~ Delete~
BillingConductor::BillingGroup billingconductor billingconductor::A:billinggroup/% Create~ List~s Update~ Delete~
BillingConductor::CustomLineItem billingconductor billingconductor::A:customlineitem/% Create~ List~s Update~ Delete~
BillingConductor::PricingPlan billingconductor billingconductor::A:pricingplan/% Create~ List~s Update~ Delete~
BillingConductor::PricingRule billingconductor billingconductor::A:pricingrule/% Create~ List~s Update~ Delete~
Braket::SpendingLimit braket braket:R:A:spending-limit/% Create~ Search~s Update~ Delete~
Budgets::BudgetsAction budgets  CreateBudgetAction DescribeBudgetAction UpdateBudgetAction DeleteBudgetAction
CE::AnomalyMonitor ce ce::A:anomalymonitor/% Create~ Get~s Update~ Delete~
CE::AnomalySubscription ce ce::A:anomalysubscription/% Create~ Get~s Update~ Delete~
CE::CostCategory ce ce::A:costcategory/% Create~Definition Describe~Definition Update~Definition Delete~Definition
CUR::ReportDefinition cur cur:R:A:definition/% Put~ Describe~s Modify~ Delete~
Cases::CaseRule cases  Create~ BatchGet~ Update~ Delete~
Cases::Domain cases cases:R:A:domain/% Create~ Get~ TagResource,UntagResource Delete~
Cases::Field cases  Create~ BatchGet~ Update~ Delete~
Cases::Layout cases  Create~ Get~ Update~ Delete~
Cases::Template cases  Create~ Get~ Update~ Delete~
Cassandra::Keyspace cassandra cassandra:R:A:/keyspace/%/ Create,CreateMultiRegionResource Select,SelectMultiRegionResource Modify,ModifyMultiRegionResource Drop,DropMultiRegionResource,Select,SelectMultiRegionResource
Cassandra::Table cassandra  Create,CreateMultiRegionResource Select,SelectMultiRegionResource Alter,AlterMultiRegionResource,Select,SelectMultiRegionResource,TagResource,TagMultiRegionResource,UntagResource,UntagMultiRegionResource Drop,DropMultiRegionResource,Select,SelectMultiRegionResource
Cassandra::Type cassandra  Create Select  Drop,Select
CertificateManager::Account acm  Put~Configuration Get~Configuration Put~Configuration Put~Configuration
CertificateManager::AcmeDomainValidation acm  Create~ Describe~ Update~ Delete~
CertificateManager::AcmeEndpoint acm acm:R:A:acme-endpoint/% Create~ Describe~ Update~ Delete~
CertificateManager::AcmeExternalAccountBinding acm  Create~ Describe~ TagResource,UntagResource Delete~
CertificateManager::Certificate acm acm:R:A:certificate/% AddTagsTo~ Describe~ Update~Options Delete~
Chatbot::CustomAction chatbot chatbot::A:custom-action/% Create~ Get~ Update~ Delete~
Chatbot::MicrosoftTeamsChannelConfiguration chatbot  Create~ Get~ Update~ Delete~
Chatbot::SlackChannelConfiguration chatbot chatbot::A:chat-configuration/slack-channel/% Create~ Describe~s Update~ Delete~
Chime::AppInstance chime  Create~ Describe~ Update~ Delete~
Chime::AppInstanceBot chime  Create~ Describe~ Update~ Delete~
CleanRooms::AnalysisTemplate cleanrooms  Create~ Get~ Update~ Delete~
CleanRooms::Collaboration cleanrooms cleanrooms:R:A:collaboration/% Create~ Get~ Update~ Delete~
CleanRooms::ConfiguredTable cleanrooms cleanrooms:R:A:configuredtable/% Create~ Get~ Update~ Delete~
CleanRooms::ConfiguredTableAssociation cleanrooms  Create~ Get~ Update~ Delete~
CleanRooms::IdMappingTable cleanrooms  Create~ Get~ Update~ Delete~
CleanRooms::IdNamespaceAssociation cleanrooms  Create~ Get~ Update~ Delete~
CleanRooms::IntermediateTable cleanrooms  Create~ Get~ Update~ Delete~
CleanRooms::Membership cleanrooms cleanrooms:R:A:membership/% Create~ Get~ Update~ Delete~
CleanRooms::PrivacyBudgetTemplate cleanrooms  Create~ Get~ Update~ Delete~
CleanRoomsML::ConfiguredModelAlgorithm cleanrooms-ml cleanrooms-ml:R:A:configured-model-algorithm/% Create~ Get~ TagResource,UntagResource Delete~
CleanRoomsML::ConfiguredModelAlgorithmAssociation cleanrooms-ml  Create~ Get~ TagResource,UntagResource Delete~
CleanRoomsML::TrainingDataset cleanrooms-ml cleanrooms-ml:R:A:training-dataset/% Create~ Get~ TagResource,UntagResource Delete~
CloudFormation::GeneratedTemplate cloudformation cloudformation:R:A:generatedTemplate/% Create~ Describe~ Update~ Delete~
CloudFormation::GuardHook cloudformation  SetTypeConfiguration DescribeType SetTypeConfiguration BatchDescribeTypeConfigurations,DeactivateType,SetTypeConfiguration
CloudFormation::HookDefaultVersion cloudformation  SetTypeDefaultVersion DescribeType SetTypeDefaultVersion 
CloudFormation::HookTypeConfig cloudformation  SetTypeConfiguration BatchDescribeTypeConfigurations SetTypeConfiguration SetTypeConfiguration
CloudFormation::HookVersion cloudformation  RegisterType DescribeType  DeregisterType
CloudFormation::LambdaHook cloudformation  SetTypeConfiguration DescribeType SetTypeConfiguration BatchDescribeTypeConfigurations,DeactivateType,SetTypeConfiguration
CloudFormation::ModuleDefaultVersion cloudformation  SetTypeDefaultVersion DescribeType  
CloudFormation::ModuleVersion cloudformation  RegisterType DescribeType  DeregisterType
CloudFormation::PublicTypeVersion cloudformation  TestType,PublishType DescribeType,DescribePublisher  
CloudFormation::Publisher cloudformation  Register~ Describe~  
CloudFormation::ResourceDefaultVersion cloudformation  SetTypeDefaultVersion DescribeType SetTypeDefaultVersion 
CloudFormation::ResourceVersion cloudformation  RegisterType DescribeType  DeregisterType
CloudFormation::Stack cloudformation  Create~ Describe~s Update~ Delete~
CloudFormation::StackSet cloudformation  Create~ Describe~ Update~ Delete~
CloudFormation::TypeActivation cloudformation  ActivateType DescribeType ActivateType DeactivateType
CloudFront::AnycastIpList cloudfront cloudfront::A:anycast-ip-list/% Create~ Get~ Update~ Delete~
CloudFront::CachePolicy cloudfront cloudfront::A:cache-policy/% Create~ Get~ Update~ Delete~
CloudFront::CloudFrontOriginAccessIdentity cloudfront cloudfront::A:origin-access-identity/% Create~ Get~ Update~ Delete~
CloudFront::ConnectionFunction cloudfront cloudfront::A:connection-function/% Create~ Describe~,Get~ Update~ Delete~
CloudFront::ConnectionGroup cloudfront cloudfront::A:connection-group/% Create~ Get~ Update~ Delete~
CloudFront::ContinuousDeploymentPolicy cloudfront cloudfront::A:continuous-deployment-policy/% Create~ Get~ Update~ Delete~
CloudFront::Distribution cloudfront cloudfront::A:distribution/% Create~ Get~ Update~ Delete~
CloudFront::DistributionTenant cloudfront cloudfront::A:distribution-tenant/% Create~ Get~ Update~ Delete~
CloudFront::Function cloudfront cloudfront::A:function/% Create~ Describe~,Get~ Update~ Delete~
CloudFront::KeyGroup cloudfront  Create~ Get~ Update~ Delete~
CloudFront::KeyValueStore cloudfront cloudfront::A:key-value-store/% Create~ Describe~ Update~ Delete~
CloudFront::MonitoringSubscription cloudfront  Create~ Get~  Delete~
CloudFront::OriginAccessControl cloudfront cloudfront::A:origin-access-control/% Create~ Get~ Update~ Delete~
CloudFront::OriginRequestPolicy cloudfront cloudfront::A:origin-request-policy/% Create~ Get~ Update~ Delete~
CloudFront::PublicKey cloudfront  Create~ Get~ Update~ Delete~
CloudFront::RealtimeLogConfig cloudfront cloudfront::A:realtime-log-config/% Create~ Get~ Update~ Delete~
CloudFront::ResponseHeadersPolicy cloudfront cloudfront::A:response-headers-policy/% Create~ Get~ Update~ Delete~
CloudFront::TrustStore cloudfront cloudfront::A:trust-store/% Create~ Get~ Update~ Delete~
CloudFront::VpcOrigin cloudfront cloudfront::A:vpcorigin/% Create~ Get~ Update~ Delete~
CloudTrail::Channel cloudtrail cloudtrail:R:A:channel/% Create~ Get~,List~s Update~ Delete~
CloudTrail::Dashboard cloudtrail cloudtrail:R:A:dashboard/% Create~ Get~,List~s Update~ Delete~
CloudTrail::EventDataStore cloudtrail cloudtrail:R:A:eventdatastore/% Create~ Get~,List~s Update~ Delete~
CloudTrail::ResourcePolicy cloudtrail  Put~ Get~ Put~ Delete~
CloudTrail::Trail cloudtrail cloudtrail:R:A:trail/% Create~ Get~,Describe~s Update~ Delete~
CloudWatch::Alarm cloudwatch cloudwatch:R:A:alarm:% PutMetric~ Describe~s PutMetric~ Delete~s
CloudWatch::AlarmMuteRule cloudwatch cloudwatch:R:A:alarm-mute-rule:% Put~ Get~ Put~ Delete~
CloudWatch::CompositeAlarm cloudwatch cloudwatch:R:A:alarm:% Put~ DescribeAlarms Put~ DeleteAlarms
CloudWatch::Dashboard cloudwatch cloudwatch::A:dashboard/% Put~ Get~ Put~ Delete~s
CloudWatch::InsightRule cloudwatch cloudwatch:R:A:insight-rule/% Put~ Describe~s Put~ Delete~s
CloudWatch::LogAlarm cloudwatch  Put~ DescribeAlarms Put~ DeleteAlarms
CloudWatch::MetricStream cloudwatch cloudwatch:R:A:metric-stream/% Put~ Get~ Put~ Delete~
CloudWatch::OTelEnrichment cloudwatch  Start~ Get~ Start~ Stop~
CodeArtifact::Domain codeartifact codeartifact:R:A:domain/% Create~ Describe~ Put~PermissionsPolicy Delete~
CodeArtifact::PackageGroup codeartifact  Create~ Describe~ Update~ Delete~
CodeArtifact::Repository codeartifact  Create~ Describe~ Update~ Delete~
CodeBuild::Fleet codebuild  Create~ BatchGet~s Update~ Delete~
CodeConnections::Connection codeconnections codeconnections:R:A:connection/% Create~ Get~ TagResource,UntagResource Delete~
CodeDeploy::Application codedeploy codedeploy:R:A:application:% Create~ Get~ TagResource,UntagResource Delete~
CodeDeploy::DeploymentConfig codedeploy codedeploy:R:A:deploymentconfig:% Create~ Get~  Delete~
CodeDeploy::DeploymentGroup codedeploy  Create~ Get~ Update~ Delete~
CodeGuruProfiler::ProfilingGroup codeguru-profiler codeguru-profiler:R:A:profilingGroup/% Create~ Describe~ PutPermission Delete~
CodeGuruReviewer::RepositoryAssociation codeguru-reviewer codeguru-reviewer:R:A:association:% AssociateRepository Describe~  DisassociateRepository
CodePipeline::CustomActionType codepipeline  Create~ ListActionTypes TagResource,UntagResource Delete~
CodePipeline::Pipeline codepipeline codepipeline:R:A:% Create~ Get~ Update~ Delete~
CodePipeline::Webhook codepipeline codepipeline:R:A:webhook:% Put~ List~s Put~ Delete~
CodeStarConnections::Connection codestar-connections codestar-connections:R:A:connection/% Create~ Get~ TagResource,UntagResource Delete~
CodeStarConnections::RepositoryLink codestar-connections codestar-connections:R:A:repository-link/% Create~ Get~ Update~ Delete~
CodeStarConnections::SyncConfiguration codestar-connections  Create~ Get~ Update~ Delete~
CodeStarNotifications::NotificationRule codestar-notifications codestar-notifications:R:A:notificationrule/% create~ describe~ update~ delete~,describe~
Cognito::IdentityPool cognito-identity cognito-identity:R:A:identitypool/% Create~ Describe~ Update~ Delete~
Cognito::IdentityPoolPrincipalTag cognito-identity  SetPrincipalTagAttributeMap GetPrincipalTagAttributeMap SetPrincipalTagAttributeMap SetPrincipalTagAttributeMap
Cognito::IdentityPoolRoleAttachment cognito-identity  SetIdentityPoolRoles GetIdentityPoolRoles SetIdentityPoolRoles SetIdentityPoolRoles
Cognito::LogDeliveryConfiguration cognito-idp  Set~ Get~ Set~ Set~
Cognito::ManagedLoginBranding cognito-idp  Create~ Describe~ Update~ Delete~
Cognito::Terms cognito-idp  Create~ Describe~ Update~ Delete~
Cognito::UserPool cognito-idp cognito-idp:R:A:userpool/% Create~ Describe~ Update~ Delete~
Cognito::UserPoolClient cognito-idp  Create~ Describe~ Update~ Delete~
Cognito::UserPoolDomain cognito-idp  Create~ Describe~ Update~ Delete~
Cognito::UserPoolGroup cognito-idp  CreateGroup GetGroup UpdateGroup DeleteGroup
Cognito::UserPoolIdentityProvider cognito-idp  CreateIdentityProvider DescribeIdentityProvider UpdateIdentityProvider DeleteIdentityProvider
Cognito::UserPoolRegionalConfigurationAttachment cognito-idp  TagResource,UntagResource,UpdateUserPool,UpdateUserPoolReplica DescribeUserPool,ListUserPoolReplicas UpdateUserPool,UpdateUserPoolReplica UntagResource,UpdateUserPool,UpdateUserPoolReplica
Cognito::UserPoolReplica cognito-idp  Create~ List~s TagResource,UntagResource Delete~
Cognito::UserPoolResourceServer cognito-idp  CreateResourceServer DescribeResourceServer UpdateResourceServer DeleteResourceServer
Cognito::UserPoolRiskConfigurationAttachment cognito-idp  SetRiskConfiguration DescribeRiskConfiguration SetRiskConfiguration SetRiskConfiguration
Cognito::UserPoolUICustomizationAttachment cognito-idp  SetUICustomization GetUICustomization SetUICustomization SetUICustomization
Cognito::UserPoolUser cognito-idp  AdminCreateUser,AdminGetUser AdminGetUser  AdminDeleteUser
Cognito::UserPoolUserToGroupAttachment cognito-idp  AdminAddUserToGroup,AdminListGroupsForUser AdminListGroupsForUser  AdminRemoveUserFromGroup,AdminListGroupsForUser
Comprehend::DocumentClassifier comprehend comprehend:R:A:document-classifier/% Create~ Describe~ PutResourcePolicy Delete~
Comprehend::Flywheel comprehend comprehend:R:A:flywheel/% Create~ Describe~ Update~ Delete~
ComputeOptimizer::AutomationRule aco-automation  Create~ Get~ Update~ Delete~
Config::AggregationAuthorization config  Put~ Describe~s TagResource,UntagResource Delete~
Config::ConfigRule config config:R:A:config-rule/% Put~ Describe~s Put~ Delete~
Config::ConfigurationAggregator config config:R:A:config-aggregator/% Put~ Describe~s Put~ Delete~
Config::ConformancePack config  Put~ Describe~s Put~ Delete~
Config::Connector config  Put~ Get~ TagResource,UntagResource Delete~
Config::OrganizationConformancePack config config:R:A:organization-conformance-pack/% Put~ Describe~s Put~ Delete~
Config::RemediationConfiguration config config:R:A:remediation-configuration/% Put~s Describe~s Put~s Delete~
Config::StoredQuery config  Put~ Get~ Put~ Delete~
Connect::AgentStatus connect  Create~ Describe~ Update~ 
Connect::ApprovedOrigin connect  Associate~ List~s  Disassociate~
Connect::ContactFlow connect  Create~ Describe~ Update~Metadata,Update~Content Delete~
Connect::ContactFlowModule connect  Create~ Describe~ Update~Metadata,Update~Content Delete~
Connect::ContactFlowModuleAlias connect  Create~ Describe~ Update~ Delete~
Connect::ContactFlowModuleVersion connect  Create~ DescribeContactFlowModule  Delete~
Connect::ContactFlowVersion connect  Create~ DescribeContactFlow  Delete~
Connect::DataLakeAssociation connect  AssociateAnalyticsDataSet ListAnalyticsDataAssociations  DisassociateAnalyticsDataSet
Connect::DataTable connect  Create~ Describe~ Update~Metadata Delete~
Connect::DataTableAttribute connect  Create~ List~s Update~ Delete~
Connect::DataTableRecord connect  BatchCreateDataTableValue ListDataTableAttributes,ListDataTableValues UpdateDataTablePrimaryValues BatchDeleteDataTableValue
Connect::EmailAddress connect  Create~ Describe~ Update~Metadata Delete~
Connect::EvaluationForm connect  Create~ Describe~ Update~ Delete~
Connect::HoursOfOperation connect  Create~ Describe~ Update~ Delete~
Connect::Instance connect connect:R:A:instance/% Create~ Describe~ Update~Attribute Delete~
Connect::InstanceStorageConfig connect  Associate~ Describe~,List~s Update~ Disassociate~
Connect::IntegrationAssociation connect  Create~ List~s TagResource,UntagResource Delete~
Connect::Notification connect  Create~ Describe~ Update~Content Delete~
Connect::PhoneNumber connect connect:R:A:phone-number/% Claim~,SearchAvailable~s,Import~ Describe~ Update~ Release~
Connect::PredefinedAttribute connect  Create~ Describe~ Update~ Delete~
Connect::Prompt connect  Create~ Describe~ Update~ Delete~
Connect::Queue connect  Create~ Describe~ Update~HoursOfOperation,Update~MaxContacts,Update~Name,Update~OutboundCallerConfig,Update~OutboundEmailConfig,Update~Status Delete~
Connect::QuickConnect connect  Create~ Describe~ Update~Name,Update~Config Delete~
Connect::RoutingProfile connect  Create~ Describe~ Update~Concurrency,Update~Name,Update~DefaultOutboundQueue,Update~Queues,Update~AgentAvailabilityTimer Delete~
Connect::Rule connect  Create~ Describe~ Update~ Delete~
Connect::SecurityKey connect  Associate~ List~s  Disassociate~
Connect::SecurityProfile connect  Create~ Describe~ Update~ Delete~
Connect::TaskTemplate connect  Create~ Get~ Update~ Delete~
Connect::TestCase connect  Create~ Describe~ Update~ Delete~
Connect::TrafficDistributionGroup connect connect:R:A:traffic-distribution-group/% Create~ Describe~ TagResource,UntagResource Delete~
Connect::User connect  Create~ Describe~ Update~IdentityInfo,Update~PhoneConfig,Update~RoutingProfile,Update~SecurityProfiles,Update~Hierarchy,Update~Proficiencies,Update~Config Delete~
Connect::UserHierarchyGroup connect  Create~ Describe~ Update~Name Delete~
Connect::UserHierarchyStructure connect  Update~ Describe~ Update~ Update~
Connect::View connect  Create~ Describe~ Update~Metadata,Update~Content Delete~
Connect::ViewVersion connect  Create~ DescribeView  Delete~
Connect::Workspace connect  Create~ Describe~ Update~Theme,Update~Visibility,Update~Metadata,Update~Page Delete~
ConnectCampaigns::Campaign connect-campaigns connect-campaigns:R:A:campaign/% Create~ Describe~ Update~DialerConfig,Update~Name,Update~OutboundCallConfig Delete~
ConnectCampaignsV2::Campaign connect-campaigns connect-campaigns:R:A:campaign/% Create~ Describe~ Update~ChannelSubtypeConfig,Update~CommunicationLimits,Update~CommunicationTime,Update~EntryLimits,Update~Name,Update~FlowAssociation,Update~Schedule,Update~Source Delete~
ControlTower::EnabledBaseline controltower controltower:R:A:enabledbaseline/% EnableBaseline,TagResource,UntagResource Get~,List~s Update~ DisableBaseline
ControlTower::EnabledControl controltower controltower:R:A:enabledcontrol/% EnableControl List~s,Get~  DisableControl
ControlTower::LandingZone controltower controltower:R:A:landingzone/% Create~ Get~ Update~ Delete~
CustomerProfiles::CalculatedAttributeDefinition profile  Create~ Get~ Update~ Delete~
CustomerProfiles::Domain profile profile:R:A:domains/% Create~ Get~ Update~ Delete~
CustomerProfiles::DomainObjectType profile  Put~ Get~ Put~ Delete~
CustomerProfiles::EventStream profile  Create~ Get~ UntagResource,TagResource Delete~
CustomerProfiles::EventTrigger profile  Create~ Get~ Update~ Delete~
CustomerProfiles::Integration profile  Put~ Get~ Put~ Delete~
CustomerProfiles::ObjectType profile  PutProfile~ GetProfile~ PutProfile~ DeleteProfile~
CustomerProfiles::Recommender profile  Create~ Get~ Update~ Delete~
CustomerProfiles::SegmentDefinition profile  Create~ Get~ UntagResource,TagResource Delete~
DMS::Certificate dms dms:R:A:cert:% Import~ Describe~s  Delete~
DMS::DataMigration dms dms:R:A:data-migration:% Create~ Describe~s Modify~ Delete~
DMS::DataProvider dms dms:R:A:data-provider:% Create~ List~s,Describe~s Update~,Modify~ Delete~
DMS::Endpoint dms dms:R:A:endpoint:% Create~ Describe~s Modify~ Delete~
DMS::EventSubscription dms dms:R:A:es:% Create~ Describe~s Modify~ Delete~
DMS::InstanceProfile dms dms:R:A:instance-profile:% Create~ List~s,Describe~s Update~,Modify~ Delete~
DMS::MigrationProject dms dms:R:A:migration-project:% Create~ List~s Update~,Modify~ Delete~
DMS::ReplicationConfig dms dms:R:A:replication-config:% Create~ Describe~s Modify~ Delete~
DSQL::Cluster dsql dsql:R:A:cluster/% Create~ Get~ Update~ Delete~
DataBrew::Dataset databrew databrew:R:A:dataset/% Create~ Describe~ Update~ Delete~
DataBrew::Job databrew databrew:R:A:job/% CreateProfile~,CreateRecipe~ Describe~ UpdateProfile~,UpdateRecipe~ Delete~
DataBrew::Project databrew databrew:R:A:project/% Create~ Describe~ Update~ Delete~
DataBrew::Recipe databrew databrew:R:A:recipe/% Create~ Describe~ Update~ Delete~Version
DataBrew::Ruleset databrew databrew:R:A:ruleset/% Create~ Describe~ Update~ Delete~
DataBrew::Schedule databrew databrew:R:A:schedule/% Create~ Describe~ Update~ Delete~
DataPipeline::Pipeline datapipeline datapipeline:R:A:pipeline/% Create~ Describe~s Put~Definition Delete~
DataSync::Agent datasync  Create~ Describe~ Update~ Delete~
DataSync::LocationAzureBlob datasync  Create~ Describe~ Update~ DeleteLocation
DataSync::LocationEFS datasync  CreateLocationEfs DescribeLocationEfs UpdateLocationEfs DeleteLocation
DataSync::LocationFSxLustre datasync  CreateLocationFsxLustre DescribeLocationFsxLustre UpdateLocationFsxLustre DeleteLocation
DataSync::LocationFSxONTAP datasync  CreateLocationFsxOntap DescribeLocationFsxOntap UpdateLocationFsxOntap DeleteLocation
DataSync::LocationFSxOpenZFS datasync  CreateLocationFsxOpenZfs DescribeLocationFsxOpenZfs UpdateLocationFsxOpenZfs DeleteLocation
DataSync::LocationFSxWindows datasync  CreateLocationFsxWindows DescribeLocationFsxWindows UpdateLocationFsxWindows DeleteLocation
DataSync::LocationHDFS datasync  CreateLocationHdfs DescribeLocationHdfs UpdateLocationHdfs DeleteLocation
DataSync::LocationNFS datasync  CreateLocationNfs DescribeLocationNfs UpdateLocationNfs DeleteLocation
DataSync::LocationObjectStorage datasync  Create~ Describe~ Update~ DeleteLocation
DataSync::LocationS3 datasync  Create~ Describe~ Update~ DeleteLocation
DataSync::LocationSMB datasync  CreateLocationSmb DescribeLocationSmb UpdateLocationSmb DeleteLocation
DataSync::Task datasync  Create~ Describe~ Update~ Delete~
DataZone::Connection datazone  Create~ Get~ Update~ Delete~
DataZone::DataSource datazone datazonecontrol:R:A:data-source/% Create~ Get~ Update~ Delete~
DataZone::Domain datazone datazone:R:A:domain/% Create~ Get~ Update~ Delete~
DataZone::DomainUnit datazone  Create~ Get~ Update~ Delete~
DataZone::Environment datazone datazonecontrol:R:A:domain/% Create~ Get~ Update~ Delete~
DataZone::EnvironmentActions datazone  CreateEnvironmentAction GetEnvironmentAction UpdateEnvironmentAction DeleteEnvironmentAction
DataZone::EnvironmentBlueprintConfiguration datazone  Put~ Get~ Put~ Delete~
DataZone::EnvironmentProfile datazone  Create~ Get~ Update~ Delete~
DataZone::FormType datazone  Create~ Get~ Create~ Delete~
DataZone::GroupProfile datazone  Create~ Get~ Update~ Delete~
DataZone::Owner datazone  AddEntity~ ListEntity~s  RemoveEntity~
DataZone::PolicyGrant datazone  Add~ List~s  Remove~
DataZone::Project datazone  Create~ Get~ Update~ Delete~
DataZone::ProjectMembership datazone  Create~ List~s Create~,Delete~ Delete~
DataZone::ProjectProfile datazone  Create~ Get~ Update~ Delete~
DataZone::SubscriptionTarget datazone  Create~ Get~ Update~ Delete~
DataZone::UserProfile datazone  Create~ Get~ Update~ Delete~
Deadline::Farm deadline deadline:R:A:farm/% Create~ Get~ Update~ Delete~
Deadline::Fleet deadline  Create~ Get~ Update~ Delete~
Deadline::LicenseEndpoint deadline deadline:R:A:license-endpoint/% Create~ Get~ TagResource,UntagResource Delete~
Deadline::Limit deadline  Create~ Get~ Update~ Delete~
Deadline::MeteredProduct deadline  Put~ Get~,List~s  Delete~
Deadline::Monitor deadline deadline:R:A:monitor/% Create~ Get~ Update~ Delete~
Deadline::Queue deadline  Create~ Get~ Update~ Delete~
Deadline::QueueEnvironment deadline  Create~ Get~ Update~ Delete~
Deadline::QueueFleetAssociation deadline  Create~ Get~  Delete~
Deadline::QueueLimitAssociation deadline  Create~ Get~  Delete~
Deadline::StorageProfile deadline  Create~ Get~ Update~ Delete~
Detective::Graph detective detective:R:A:graph:% Create~ List~s UpdateOrganizationConfiguration Delete~
Detective::MemberInvitation detective  CreateMembers GetMembers  DeleteMembers
Detective::OrganizationAdmin detective  Enable~Account List~Account  Disable~Account
DevOpsAgent::AgentSpace aidevops aidevops:R:A:agentspace/% Create~ Get~ Update~ Delete~
DevOpsAgent::Association aidevops  AssociateService Get~,List~s Update~ DisassociateService
DevOpsAgent::PrivateConnection aidevops aidevops:R:A:private-connection/% Create~ Describe~ Update~Certificate Delete~
DevOpsAgent::Service aidevops aidevops:R:A:service/% Register~ Get~ Update~ Deregister~
DevOpsGuru::LogAnomalyDetectionIntegration devops-guru  UpdateServiceIntegration DescribeServiceIntegration UpdateServiceIntegration UpdateServiceIntegration
DevOpsGuru::NotificationChannel devops-guru  Add~ List~s  Remove~
DevOpsGuru::ResourceCollection devops-guru  Update~ Get~ Update~ Update~
DirectConnect::Connection directconnect directconnect:R:A:dxcon/% Create~ Describe~s Update~ Delete~
DirectConnect::DirectConnectGateway directconnect directconnect::A:dx-gateway/% Create~ Describe~s Update~ Delete~
DirectConnect::DirectConnectGatewayAssociation directconnect  Create~ Describe~s Update~ Delete~
DirectConnect::Lag directconnect directconnect:R:A:dxlag/% Create~ Describe~s Update~ Delete~
DirectConnect::PrivateVirtualInterface directconnect directconnect:R:A:dxvif/% Create~ DescribeVirtualInterfaces UpdateVirtualInterfaceAttributes DeleteVirtualInterface
DirectConnect::PublicVirtualInterface directconnect directconnect:R:A:dxvif/% Create~ DescribeVirtualInterfaces UpdateVirtualInterfaceAttributes DeleteVirtualInterface
DirectConnect::TransitVirtualInterface directconnect directconnect:R:A:dxvif/% Create~ DescribeVirtualInterfaces UpdateVirtualInterfaceAttributes DeleteVirtualInterface
DirectoryService::SimpleAD ds ds:R:A:directory/% CreateDirectory,CreateAlias DescribeDirectories EnableSso,DisableSso,AddTagsToResource,RemoveTagsFromResource DeleteDirectory
DocDB::EventSubscription rds rds:R:A:es:% Create~ Describe~s Modify~ Delete~
DocDB::GlobalCluster rds rds::A:global-cluster:% Create~ Describe~s Modify~ Delete~
DocDBElastic::Cluster docdb-elastic docdb-elastic:R:A:cluster/% Create~ Get~ Update~ Delete~
DynamoDB::GlobalTable dynamodb dynamodb::A:global-table/% CreateTable,CreateTableReplica GetResourcePolicy UpdateTable,UpdateTimeToLive,UpdateContinuousBackups,UpdateContributorInsights,UpdateItem,UpdateTableReplicaAutoScaling,UpdateKinesisStreamingDestination DeleteTable
DynamoDB::Table dynamodb dynamodb:R:A:table/% Create~ Describe~ Update~ Delete~
EC2::CapacityManagerDataExport ec2 ec2:R:A:capacity-manager-data-export/% Create~ Describe~s  Delete~
EC2::CapacityReservation ec2 ec2:R:A:capacity-reservation/% Create~ Describe~s Modify~ Create~,Cancel~
EC2::CapacityReservationFleet ec2 ec2:R:A:capacity-reservation-fleet/% Create~ Describe~s Modify~ Create~,Modify~,Cancel~s
EC2::CarrierGateway ec2 ec2:R:A:carrier-gateway/% Create~ Describe~s  Delete~
EC2::CustomerGateway ec2 ec2:R:A:customer-gateway/% Create~ Describe~s  Delete~
EC2::DHCPOptions ec2 ec2:R:A:dhcp-options/% CreateDhcpOptions DescribeDhcpOptions  DeleteDhcpOptions
EC2::EC2Fleet ec2 ec2:R:A:fleet/% CreateFleet DescribeFleets ModifyFleet DeleteFleets,TerminateInstances
EC2::EIP ec2 ec2:R:A:elastic-ip/% AllocateAddress,AssociateAddress DescribeAddresses DisassociateAddress,AssociateAddress ReleaseAddress,DisassociateAddress
EC2::EIPAssociation ec2  AssociateAddress DescribeAddresses  DisassociateAddress
EC2::EgressOnlyInternetGateway ec2 ec2:R:A:egress-only-internet-gateway/% Create~ Describe~s  Delete~
EC2::EnclaveCertificateIamRoleAssociation ec2  AssociateEnclaveCertificateIamRole GetAssociatedEnclaveCertificateIamRoles  DisassociateEnclaveCertificateIamRole
EC2::FlowLog ec2 ec2:R:A:vpc-flow-log/% Create~s Describe~s  Delete~s
EC2::GatewayRouteTableAssociation ec2  AssociateRouteTable DescribeRouteTables ReplaceRouteTableAssociation DisassociateRouteTable
EC2::Host ec2 ec2:R:A:dedicated-host/% Allocate~s Describe~s Modify~s Release~s
EC2::IPAM ec2 ec2::A:ipam/% CreateIpam DescribeIpams,DescribeIpamResourceDiscoveries ModifyIpam,ModifyIpamResourceDiscovery DeleteIpam
EC2::IPAMAllocation ec2  AllocateIpamPoolCidr GetIpamPoolAllocations  ReleaseIpamPoolAllocation
EC2::IPAMPool ec2 ec2::A:ipam-pool/% CreateIpamPool DescribeIpamPools,GetIpamPoolCidrs ModifyIpamPool DeleteIpamPool
EC2::IPAMPoolCidr ec2  ProvisionIpamPoolCidr GetIpamPoolCidrs  DeprovisionIpamPoolCidr
EC2::IPAMPrefixListResolver ec2 ec2::A:ipam-prefix-list-resolver/% CreateIpamPrefixListResolver DescribeIpamPrefixListResolvers,GetIpamPrefixListResolverRules ModifyIpamPrefixListResolver DeleteIpamPrefixListResolver
EC2::IPAMPrefixListResolverTarget ec2 ec2::A:ipam-prefix-list-resolver-target/% CreateIpamPrefixListResolverTarget DescribeIpamPrefixListResolverTargets ModifyIpamPrefixListResolverTarget DeleteIpamPrefixListResolverTarget
EC2::IPAMResourceDiscovery ec2 ec2::A:ipam-resource-discovery/% CreateIpamResourceDiscovery DescribeIpamResourceDiscoveries ModifyIpamResourceDiscovery DeleteIpamResourceDiscovery
EC2::IPAMResourceDiscoveryAssociation ec2 ec2::A:ipam-resource-discovery-association/% AssociateIpamResourceDiscovery DescribeIpamResourceDiscoveryAssociations  DisassociateIpamResourceDiscovery
EC2::IPAMScope ec2 ec2::A:ipam-scope/% CreateIpamScope DescribeIpamScopes ModifyIpamScope DeleteIpamScope
EC2::Instance ec2 ec2:R:A:instance/% Run~s Describe~s Modify~Attribute,Modify~CreditSpecification,Modify~MaintenanceOptions,Modify~MetadataOptions,Modify~Placement Terminate~s
EC2::InstanceConnectEndpoint ec2 ec2:R:A:instance-connect-endpoint/% Create~ Describe~s  Delete~
EC2::InternetGateway ec2 ec2:R:A:internet-gateway/% Create~ Describe~s  Delete~
EC2::IpPoolRouteTableAssociation ec2  AssociateRouteTable DescribeRouteTables  DisassociateRouteTable
EC2::KeyPair ec2 ec2:R:A:key-pair/% Create~ Describe~s  Delete~
EC2::LaunchTemplate ec2 ec2:R:A:launch-template/% Create~ Describe~s Create~Version Delete~
EC2::LocalGatewayRoute ec2  Create~ Search~s Modify~ Delete~
EC2::LocalGatewayRouteTable ec2 ec2:R:A:local-gateway-route-table/% Create~ Describe~s  Delete~
EC2::LocalGatewayRouteTableVPCAssociation ec2 ec2:R:A:local-gateway-route-table-vpc-association/% CreateLocalGatewayRouteTableVpcAssociation DescribeLocalGatewayRouteTableVpcAssociations  DeleteLocalGatewayRouteTableVpcAssociation
EC2::LocalGatewayRouteTableVirtualInterfaceGroupAssociation ec2 ec2:R:A:local-gateway-route-table-virtual-interface-group-association/% Create~ Describe~s  Delete~
EC2::LocalGatewayVirtualInterface ec2 ec2:R:A:local-gateway-virtual-interface/% Create~ Describe~s  Delete~
EC2::LocalGatewayVirtualInterfaceGroup ec2 ec2:R:A:local-gateway-virtual-interface-group/% Create~ Describe~s  Delete~
EC2::NatGateway ec2 ec2:R:A:natgateway/% Create~ Describe~s Associate~Address,Disassociate~Address,AssignPrivate~Address,UnassignPrivate~Address Delete~
EC2::NetworkAcl ec2 ec2:R:A:network-acl/% Create~ Describe~s  Delete~
EC2::NetworkInsightsAccessScope ec2 ec2:R:A:network-insights-access-scope/% Create~ Describe~s  Delete~
EC2::NetworkInsightsAccessScopeAnalysis ec2 ec2:R:A:network-insights-access-scope-analysis/% Start~ DescribeNetworkInsightsAccessScopeAnalyses  Delete~
EC2::NetworkInsightsAnalysis ec2 ec2:R:A:network-insights-analysis/% Start~ DescribeNetworkInsightsAnalyses  Delete~
EC2::NetworkInsightsPath ec2 ec2:R:A:network-insights-path/% Create~ Describe~s  Delete~
EC2::NetworkInterface ec2 ec2:R:A:network-interface/% Create~ Describe~s Modify~Attribute Delete~
EC2::NetworkInterfaceAttachment ec2  AttachNetworkInterface DescribeNetworkInterfaces ModifyNetworkInterfaceAttribute DetachNetworkInterface
EC2::NetworkPerformanceMetricSubscription ec2  EnableAws~ DescribeAws~s  DisableAws~
EC2::PlacementGroup ec2 ec2:R:A:placement-group/% Create~ Describe~s  Delete~
EC2::PrefixList ec2 ec2:R:A:prefix-list/% CreateManaged~ GetManaged~Entries,DescribeManaged~s ModifyManaged~ DeleteManaged~
EC2::Route ec2  Create~ Describe~Tables Replace~ Delete~
EC2::RouteServer ec2 ec2:R:A:route-server/% Create~ Describe~s Modify~ Delete~
EC2::RouteServerAssociation ec2  AssociateRouteServer Get~s  DisassociateRouteServer
EC2::RouteServerEndpoint ec2 ec2:R:A:route-server-endpoint/% Create~ Describe~s Modify~ Delete~
EC2::RouteServerPeer ec2 ec2:R:A:route-server-peer/% Create~ Describe~s Modify~ Delete~
EC2::RouteServerPropagation ec2  Enable~ Get~s  Disable~
EC2::RouteTable ec2 ec2:R:A:route-table/% Create~ Describe~s  Delete~
EC2::SecurityGroup ec2 ec2:R:A:security-group/% Create~ Describe~s Update~RuleDescriptionsIngress,Update~RuleDescriptionsEgress Delete~
EC2::SecurityGroupEgress ec2 ec2:R:A:security-group-rule/% Authorize~ DescribeSecurityGroupRules UpdateSecurityGroupRuleDescriptionsEgress Revoke~
EC2::SecurityGroupIngress ec2 ec2:R:A:security-group-rule/% Authorize~ DescribeSecurityGroups,DescribeSecurityGroupRules UpdateSecurityGroupRuleDescriptionsIngress Revoke~
EC2::SecurityGroupVpcAssociation ec2  AssociateSecurityGroupVpc Describe~s  DisassociateSecurityGroupVpc
EC2::SnapshotBlockPublicAccess ec2  Enable~ Get~State Enable~ Disable~
EC2::SpotFleet ec2 ec2:R:A:spot-fleet-request/% RunInstances Describe~Requests Modify~Request Cancel~Requests
EC2::SqlHaStandbyDetectedInstance ec2  EnableInstanceSqlHaStandbyDetections DescribeInstanceSqlHaStates EnableInstanceSqlHaStandbyDetections DisableInstanceSqlHaStandbyDetections
EC2::Subnet ec2 ec2:R:A:subnet/% Create~ Describe~s Modify~Attribute Delete~
EC2::SubnetCidrBlock ec2  Associate~ DescribeSubnets  Disassociate~
EC2::SubnetNetworkAclAssociation ec2  ReplaceNetworkAclAssociation DescribeNetworkAcls  ReplaceNetworkAclAssociation
EC2::SubnetRouteTableAssociation ec2  AssociateRouteTable DescribeRouteTables  DisassociateRouteTable
EC2::TrafficMirrorFilter ec2 ec2:R:A:traffic-mirror-filter/% Create~ Describe~s Modify~NetworkServices Delete~
EC2::TrafficMirrorFilterRule ec2 ec2:R:A:traffic-mirror-filter-rule/% Create~ Describe~s Modify~ Delete~
EC2::TrafficMirrorSession ec2 ec2:R:A:traffic-mirror-session/% Create~ Describe~s Modify~ Delete~
EC2::TrafficMirrorTarget ec2 ec2:R:A:traffic-mirror-target/% Create~ Describe~s  Delete~
EC2::TransitGateway ec2 ec2:R:A:transit-gateway/% Create~ Describe~s Modify~ Delete~
EC2::TransitGatewayAttachment ec2 ec2:R:A:transit-gateway-attachment/% CreateTransitGatewayVpcAttachment DescribeTransitGatewayVpcAttachments ModifyTransitGatewayVpcAttachment DeleteTransitGatewayVpcAttachment
EC2::TransitGatewayConnect ec2 ec2:R:A:transit-gateway-attachment/% Create~ Describe~s  Delete~
EC2::TransitGatewayConnectPeer ec2 ec2:R:A:transit-gateway-connect-peer/% Create~ Describe~s  Delete~
EC2::TransitGatewayMeteringPolicy ec2 ec2:R:A:transit-gateway-metering-policy/% Create~ DescribeTransitGatewayMeteringPolicies Modify~ Delete~
EC2::TransitGatewayMeteringPolicyEntry ec2  Create~ GetTransitGatewayMeteringPolicyEntries  Delete~
EC2::TransitGatewayMulticastDomain ec2 ec2:R:A:transit-gateway-multicast-domain/% Create~ Describe~s  Delete~
EC2::TransitGatewayMulticastDomainAssociation ec2  AssociateTransitGatewayMulticastDomain Get~s  DisassociateTransitGatewayMulticastDomain
EC2::TransitGatewayMulticastGroupMember ec2  Register~s SearchTransitGatewayMulticastGroups  Deregister~s
EC2::TransitGatewayMulticastGroupSource ec2  Register~s SearchTransitGatewayMulticastGroups  Deregister~s
EC2::TransitGatewayPeeringAttachment ec2 ec2:R:A:transit-gateway-attachment/% Create~ Describe~s  Delete~
EC2::TransitGatewayPolicyTable ec2 ec2:R:A:transit-gateway-policy-table/% Create~ Describe~s  Delete~
EC2::TransitGatewayPolicyTableAssociation ec2  AssociateTransitGatewayPolicyTable Get~s  DisassociateTransitGatewayPolicyTable
EC2::TransitGatewayPolicyTableEntry ec2  Create~ GetTransitGatewayPolicyTableEntries Modify~ Delete~
EC2::TransitGatewayRoute ec2  Create~ Search~s  Delete~
EC2::TransitGatewayRouteTable ec2 ec2:R:A:transit-gateway-route-table/% Create~ Describe~s  Delete~
EC2::TransitGatewayRouteTableAssociation ec2  AssociateTransitGatewayRouteTable Get~s  DisassociateTransitGatewayRouteTable
EC2::TransitGatewayRouteTablePropagation ec2  Enable~ Get~s  Disable~
EC2::TransitGatewayVpcAttachment ec2 ec2:R:A:transit-gateway-attachment/% Create~ Describe~s Modify~ Delete~
EC2::VPC ec2 ec2:R:A:vpc/% CreateVpc,CreateVpcEncryptionControl DescribeNetworkAcls,DescribeSecurityGroups,DescribeVpcAttribute,DescribeVpcEncryptionControls,DescribeVpcs ModifyVpcAttribute,ModifyVpcTenancy DeleteVpc
EC2::VPCBlockPublicAccessExclusion ec2 ec2:R:A:vpc-block-public-access-exclusion/% CreateVpcBlockPublicAccessExclusion DescribeVpcBlockPublicAccessExclusions ModifyVpcBlockPublicAccessExclusion DeleteVpcBlockPublicAccessExclusion
EC2::VPCBlockPublicAccessOptions ec2  ModifyVpcBlockPublicAccessOptions DescribeVpcBlockPublicAccessOptions ModifyVpcBlockPublicAccessOptions ModifyVpcBlockPublicAccessOptions
EC2::VPCCidrBlock ec2  AssociateVpcCidrBlock,AllocateIpamPoolCidr DescribeVpcs  DisassociateVpcCidrBlock
EC2::VPCDHCPOptionsAssociation ec2  AssociateDhcpOptions DescribeVpcs AssociateDhcpOptions AssociateDhcpOptions
EC2::VPCEncryptionControl ec2 ec2:R:A:vpc-encryption-control/% CreateVpcEncryptionControl DescribeVpcEncryptionControls ModifyVpcEncryptionControl DeleteVpcEncryptionControl
EC2::VPCEndpoint ec2 ec2:R:A:vpc-endpoint/% CreateVpcEndpoint DescribeVpcEndpoints,DescribeSubnets,DescribeSecurityGroups,DescribeVpcs ModifyVpcEndpoint DeleteVpcEndpoints
EC2::VPCEndpointConnectionNotification ec2  CreateVpcEndpointConnectionNotification DescribeVpcEndpointConnectionNotifications ModifyVpcEndpointConnectionNotification DeleteVpcEndpointConnectionNotifications
EC2::VPCEndpointService ec2 ec2:R:A:vpc-endpoint-service/% CreateVpcEndpointServiceConfiguration DescribeVpcEndpointServiceConfigurations ModifyVpcEndpointServiceConfiguration,ModifyVpcEndpointServicePayerResponsibility DeleteVpcEndpointServiceConfigurations
EC2::VPCEndpointServicePermissions ec2 ec2:R:A:vpc-endpoint-service-permission/% CreateVpcEndpointServicePermissions DescribeVpcEndpointServicePermissions ModifyVpcEndpointServicePermissions DeleteVpcEndpointServicePermissions
EC2::VPCGatewayAttachment ec2  AttachInternetGateway,AttachVpnGateway DescribeInternetGateways,DescribeVpnGateways AttachInternetGateway,AttachVpnGateway,DetachInternetGateway,DetachVpnGateway DetachInternetGateway,DetachVpnGateway
EC2::VPCPeeringConnection ec2 ec2:R:A:vpc-peering-connection/% CreateVpcPeeringConnection DescribeVpcPeeringConnections  DeleteVpcPeeringConnection
EC2::VPNConcentrator ec2 ec2:R:A:vpn-concentrator/% CreateVpnConcentrator DescribeVpnConcentrators  DeleteVpnConcentrator
EC2::VPNConnection ec2 ec2:R:A:vpn-connection/% CreateVpnConnection DescribeVpnConnections ModifyVpnConnection,ModifyVpnConnectionOptions,ModifyVpnTunnelOptions DeleteVpnConnection
EC2::VPNConnectionRoute ec2  CreateVpnConnectionRoute DescribeVpnConnections  DeleteVpnConnectionRoute
EC2::VPNGateway ec2 ec2:R:A:vpn-gateway/% CreateVpnGateway DescribeVpnGateways  DeleteVpnGateway
EC2::VerifiedAccessEndpoint ec2 ec2:R:A:verified-access-endpoint/% Create~ Describe~s Modify~ Delete~
EC2::VerifiedAccessGroup ec2 ec2:R:A:verified-access-group/% Create~ Describe~s Modify~ Delete~
EC2::VerifiedAccessInstance ec2 ec2:R:A:verified-access-instance/% Create~ Describe~s Modify~ Delete~
EC2::VerifiedAccessTrustProvider ec2 ec2:R:A:verified-access-trust-provider/% Create~ Describe~s Modify~ Delete~
EC2::Volume ec2 ec2:R:A:volume/% Create~ Describe~s Modify~ Delete~
EC2::VolumeAttachment ec2  AttachVolume DescribeVolumes  DetachVolume
ECR::PublicRepository ecr-public ecr-public::A:repository/% CreateRepository DescribeRepositories,GetRepositoryPolicy,GetRepositoryCatalogData SetRepositoryPolicy,PutRepositoryCatalogData DeleteRepository
ECR::PullThroughCacheRule ecr  Create~ Describe~s Create~,Delete~ Delete~
ECR::PullTimeUpdateExclusion ecr  Register~ List~s  Deregister~
ECR::RegistryPolicy ecr  Put~ Get~ Put~ Delete~
ECR::RegistryScanningConfiguration ecr  Put~ Get~ Put~ Put~
ECR::ReplicationConfiguration ecr  Put~ DescribeRegistry Put~ Put~
ECR::Repository ecr ecr:R:A:repository/% Create~ Get~Policy Set~Policy Delete~
ECR::RepositoryCreationTemplate ecr  Create~ Describe~s Update~ Delete~
ECR::SigningConfiguration ecr  Put~ Get~ Put~ Delete~
ECS::CapacityProvider ecs ecs:R:A:capacity-provider/% Create~ Describe~s Update~ Delete~
ECS::Cluster ecs ecs:R:A:cluster/% Create~ Describe~s Update~ Delete~
ECS::ClusterCapacityProviderAssociations ecs  PutClusterCapacityProviders DescribeClusters PutClusterCapacityProviders PutClusterCapacityProviders
ECS::Daemon ecs  Create~ Describe~ Update~ Delete~
ECS::ExpressGatewayService ecs  Create~ Describe~ Update~ Delete~
ECS::PrimaryTaskSet ecs  UpdateService~  UpdateService~ 
ECS::Service ecs  Create~ Describe~s Update~ Delete~
ECS::TaskDefinition ecs  Register~ Describe~ TagResource,UntagResource Deregister~
ECS::TaskSet ecs  Create~ Describe~s Update~ Delete~
EFS::AccessPoint elasticfilesystem elasticfilesystem:R:A:access-point/% Create~ Describe~s TagResource,UntagResource Delete~
EFS::FileSystem elasticfilesystem elasticfilesystem:R:A:file-system/% Create~ Describe~s Update~ Delete~
EFS::MountTarget elasticfilesystem  Create~ Describe~s Modify~SecurityGroups Delete~
EKS::AccessEntry eks  Create~ Describe~ Update~ Delete~
EKS::Addon eks  Create~ Describe~ Update~ Delete~
EKS::Capability eks  Create~ Describe~ Update~ Delete~
EKS::Cluster eks eks:R:A:cluster/% Create~ Describe~ Update~Config,Update~Version Delete~
EKS::FargateProfile eks  Create~ Describe~ TagResource,UntagResource Delete~
EKS::IdentityProviderConfig eks  Associate~ Describe~ TagResource,UntagResource Disassociate~
EKS::Nodegroup eks  Create~ Describe~ Update~Config,Update~Version Delete~
EKS::PodIdentityAssociation eks  Create~ Describe~ Update~ Delete~
EMR::SecurityConfiguration elasticmapreduce  Create~ Describe~  Delete~
EMR::Step emr  AddJobFlow~s   
EMR::Studio elasticmapreduce elasticmapreduce:R:A:studio/% Create~ Describe~ Update~ Delete~
EMR::StudioSessionMapping sso-directory  CreateUser,CreateGroup DescribeUser,DescribeGroup SearchUsers,SearchGroups SearchUsers,SearchGroups
EMR::WALWorkspace emrwal  CreateWorkspace  TagResource,UntagResource DeleteWorkspace
EMRContainers::Endpoint emr-containers  CreateManaged~ DescribeManaged~ TagResource,UntagResource DeleteManaged~
EMRContainers::SecurityConfiguration emr-containers emr-containers:R:A:/securityconfigurations/% Create~ Describe~ TagResource,UntagResource Delete~
EMRContainers::VirtualCluster emr-containers emr-containers:R:A:/virtualclusters/% Create~ Describe~ TagResource,UntagResource Delete~
EMRServerless::Application emr-serverless emr-serverless:R:A:/applications/% Create~ Get~ Update~ Delete~
EVS::Environment evs evs:R:A:environment/% Create~ Get~ TagResource,UntagResource Delete~
ElastiCache::CacheCluster elasticache elasticache:R:A:cluster:% Create~ Describe~s Modify~ Delete~
ElastiCache::GlobalReplicationGroup elasticache elasticache::A:globalreplicationgroup:% Create~ Describe~s Modify~ Delete~
ElastiCache::ParameterGroup elasticache elasticache:R:A:parametergroup:% CreateCache~ DescribeCache~s ModifyCache~ DeleteCache~
ElastiCache::ReplicationGroup elasticache elasticache:R:A:replicationgroup:% Create~ Describe~s Modify~ Delete~
ElastiCache::ServerlessCache elasticache elasticache:R:A:serverlesscache:% Create~ Describe~s Modify~ Delete~
ElastiCache::SubnetGroup elasticache elasticache:R:A:subnetgroup:% CreateCache~ DescribeCache~s ModifyCache~ DeleteCache~
ElastiCache::User elasticache elasticache:R:A:user:% Create~ Describe~s Modify~ Delete~
ElastiCache::UserGroup elasticache elasticache:R:A:usergroup:% Create~ Describe~s Modify~ Delete~
ElasticBeanstalk::Application elasticbeanstalk elasticbeanstalk:R:A:application/% Create~ Describe~s Update~ Delete~
ElasticBeanstalk::ApplicationVersion elasticbeanstalk  Create~ Describe~s Update~ Delete~
ElasticBeanstalk::ConfigurationTemplate elasticbeanstalk  Create~ DescribeConfigurationSettings Update~ Delete~
ElasticBeanstalk::Environment elasticbeanstalk  Create~ Describe~s Update~ Terminate~
ElasticLoadBalancing::LoadBalancer elasticloadbalancing elasticloadbalancing:R:A:loadbalancer/% Create~ Describe~s Modify~Attributes Delete~
ElasticLoadBalancingV2::Listener elasticloadbalancing  Create~ Describe~s Modify~ Delete~
ElasticLoadBalancingV2::ListenerRule elasticloadbalancing  CreateRule DescribeRules ModifyRule DeleteRule
ElasticLoadBalancingV2::LoadBalancer elasticloadbalancing  Create~ Describe~s Modify~Attributes Delete~
ElasticLoadBalancingV2::TargetGroup elasticloadbalancing  Create~ Describe~s Modify~ Delete~
ElasticLoadBalancingV2::TrustStore elasticloadbalancing  Create~ Describe~s Modify~ Delete~
ElasticLoadBalancingV2::TrustStoreRevocation elasticloadbalancing  Add~s Describe~s  Remove~s
ElementalInference::Dictionary elemental-inference elemental-inference:R:A:dictionary/% Create~ Get~ Update~ Delete~
ElementalInference::Feed elemental-inference elemental-inference:R:A:feed/% Create~ Get~ Update~ Delete~
EntityResolution::IdMappingWorkflow entityresolution entityresolution:R:A:idmappingworkflow/% Create~ Get~ Update~ Delete~
EntityResolution::IdNamespace entityresolution entityresolution:R:A:idnamespace/% Create~ Get~ Update~ Delete~
EntityResolution::MatchingWorkflow entityresolution entityresolution:R:A:matchingworkflow/% Create~ Get~ Update~ Delete~
EntityResolution::PolicyStatement entityresolution  Add~ GetPolicy Add~,Delete~ Delete~
EntityResolution::SchemaMapping entityresolution entityresolution:R:A:schemamapping/% Create~ Get~ Update~ Delete~
EventSchemas::Discoverer schemas schemas:R:A:discoverer/% Create~ Describe~ Update~ Delete~
EventSchemas::Registry schemas schemas:R:A:registry/% Create~ Describe~ Update~ Delete~
EventSchemas::RegistryPolicy schemas  PutResourcePolicy GetResourcePolicy PutResourcePolicy DeleteResourcePolicy
EventSchemas::Schema schemas  Create~ Describe~ Update~ Delete~
Events::ApiDestination events events:R:A:api-destination/% Create~ Describe~ Update~ Delete~
Events::Archive events events:R:A:archive/% Create~ Describe~ Update~ Delete~
Events::Connection events events:R:A:connection/% Create~ Describe~ Update~ Delete~
Events::Endpoint events events:R:A:endpoint/% Create~ Describe~ Update~ Delete~
Events::EventBus events events:R:A:event-bus/% Create~ Describe~ Update~ Delete~
Events::EventBusPolicy events  PutPermission DescribeEventBus PutPermission RemovePermission
Events::Rule events events:R:A:rule/% Put~ Describe~ Put~ Delete~
Evidently::Experiment evidently  Create~ Get~ Update~ Delete~
Evidently::Feature evidently  Create~ Get~ Update~ Delete~
Evidently::Launch evidently  Create~ Get~ Update~ Delete~
Evidently::Project evidently evidently:R:A:project/% Create~ Get~ Update~ Delete~
Evidently::Segment evidently evidently:R:A:segment/% Create~ Get~  Delete~
FIS::ExperimentTemplate fis fis:R:A:experiment-template/% Create~ Get~ Update~ Delete~
FIS::TargetAccountConfiguration fis  Create~ Get~ Update~ Delete~
FMS::NotificationChannel fms  Put~ Get~ Put~ Delete~
FMS::Policy fms fms:R:A:policy/% Put~ Get~ Put~ Delete~
FMS::ResourceSet fms fms:R:A:resource-set/% Put~ Get~ Put~ Delete~
FSx::DataRepositoryAssociation fsx  Create~ Describe~s Update~ Delete~
FSx::S3AccessPointAttachment fsx  CreateAndAttachS3AccessPoint Describe~s  DetachAndDeleteS3AccessPoint
FinSpace::Environment finspace finspace:R:A:environment/% Create~ Get~ Update~ Delete~
Forecast::Dataset forecast forecast:R:A:dataset/% Create~ Describe~  Delete~
Forecast::DatasetGroup forecast forecast:R:A:dataset-group/% Create~ Describe~ Update~ Delete~
FraudDetector::Detector frauddetector frauddetector:R:A:detector/% Create~Version Get~s,Describe~ Update~Version,Update~VersionStatus,Update~VersionMetadata Delete~
FraudDetector::EntityType frauddetector frauddetector:R:A:entity-type/% Put~ Get~s Put~ Delete~
FraudDetector::EventType frauddetector frauddetector:R:A:event-type/% CreateVariable Get~s UpdateVariable Delete~
FraudDetector::Label frauddetector frauddetector:R:A:label/% Put~ Get~s Put~ Delete~
FraudDetector::List frauddetector frauddetector:R:A:list/% Create~ Get~Elements,Get~sMetadata Update~ Delete~
FraudDetector::Outcome frauddetector frauddetector:R:A:outcome/% Put~ Get~s Put~ Delete~
FraudDetector::Variable frauddetector frauddetector:R:A:variable/% Create~ Get~s Update~ Delete~
GameLift::Alias gamelift gamelift:R::alias/% Create~ Describe~ Update~ Delete~
GameLift::Build gamelift gamelift:R:A:build/% Create~ Describe~ Update~ Delete~
GameLift::ContainerFleet gamelift gamelift:R:A:containerfleet/% Create~ Describe~ Update~ Delete~
GameLift::ContainerGroupDefinition gamelift gamelift:R:A:containergroupdefinition/% Create~ Describe~ Update~ Delete~
GameLift::Fleet gamelift gamelift:R:A:fleet/% Create~ Describe~Attributes,Describe~LocationAttributes,Describe~LocationCapacity,Describe~Capacity,Describe~PortSettings Update~Attributes,Update~Capacity,Update~PortSettings Delete~
GameLift::GameServerGroup gamelift gamelift:R:A:gameservergroup/% Create~ Describe~ Update~ Delete~
GameLift::GameSessionQueue gamelift gamelift:R:A:gamesessionqueue/% Create~ Describe~s Update~ Delete~
GameLift::Location gamelift gamelift:R:A:location/% Create~ List~s TagResource,UntagResource Delete~
GameLift::MatchmakingConfiguration gamelift gamelift:R:A:matchmakingconfiguration/% Create~ Describe~s Update~ Delete~
GameLift::MatchmakingRuleSet gamelift gamelift:R:A:matchmakingruleset/% Create~ Describe~s TagResource,UntagResource Delete~
GameLift::Script gamelift gamelift:R:A:script/% Create~ Describe~,List~s Update~ Delete~
GlobalAccelerator::Accelerator globalaccelerator globalaccelerator::A:accelerator/% Create~ Describe~ Update~ Delete~
GlobalAccelerator::CrossAccountAttachment globalaccelerator globalaccelerator::A:attachment/% Create~ Describe~ Update~ Delete~
GlobalAccelerator::EndpointGroup globalaccelerator  Create~ Describe~ Update~ Delete~
GlobalAccelerator::Listener globalaccelerator  Create~ Describe~ Update~ Delete~
Glue::Blueprint glue glue:R:A:blueprint/% Create~ Get~ Update~ Delete~
Glue::Catalog glue glue:R:A:catalog/% Create~ Get~ Update~ Delete~
Glue::Crawler glue glue:R:A:crawler/% Create~ Get~ Update~ Delete~
Glue::DataCatalogEncryptionSettings glue  Put~ Get~ Put~ Put~
Glue::Database glue glue:R:A:database/% Create~ Get~ Update~ Delete~
Glue::IdentityCenterConfiguration glue  CreateGlue~ GetGlue~ UpdateGlue~ DeleteGlue~
Glue::Integration glue glue:R:A:integration:% Create~ Describe~s Modify~ Delete~
Glue::IntegrationResourceProperty glue  Create~ Get~ Update~ Delete~
Glue::Job glue glue:R:A:job/% Create~ Get~ Update~ Delete~
Glue::Registry glue glue:R:A:registry/% Create~ Get~ Update~ Delete~
Glue::Schema glue  Create~ Get~ Update~ Delete~
Glue::SchemaVersion glue  Register~ Get~  Delete~s
Glue::SchemaVersionMetadata glue  put~ query~  remove~
Glue::Trigger glue glue:R:A:trigger/% Create~ Get~ Update~ Delete~
Glue::UsageProfile glue glue:R:A:usageProfile/% Create~ Get~ Update~ Delete~
Glue::UserDefinedFunction glue  Create~ Get~ Update~ Delete~
Glue::Workflow glue glue:R:A:workflow/% Create~ Get~ Update~ Delete~
Grafana::Workspace grafana grafana:R:A:/workspaces/% Create~ Describe~ Update~ Delete~
GreengrassV2::ComponentVersion greengrass  Create~ DescribeComponent TagResource,UntagResource DeleteComponent
GreengrassV2::Deployment iot greengrass:R:A:deployments:% CreateJob DescribeJob,DescribeThing,DescribeThingGroup,GetThingShadow  DeleteJob
GroundStation::Config groundstation  Create~ Get~ Update~ Delete~
GroundStation::DataflowEndpointGroup groundstation groundstation:R:A:dataflow-endpoint-group/% Create~ Get~ TagResource,UntagResource Delete~
GroundStation::DataflowEndpointGroupV2 groundstation groundstation:R:A:dataflow-endpoint-group/% Create~ GetDataflowEndpointGroup TagResource,UntagResource DeleteDataflowEndpointGroup
GroundStation::MissionProfile groundstation groundstation:R:A:mission-profile/% Create~ Get~ Update~ Delete~
GuardDuty::Detector guardduty guardduty:R:A:detector/% Create~ Get~ Update~ Delete~
GuardDuty::Filter guardduty  Create~ Get~ Update~ Delete~
GuardDuty::IPSet guardduty  Create~ Get~ Update~ Delete~
GuardDuty::MalwareProtectionPlan guardduty guardduty:R:A:malware-protection-plan/% Create~ Get~ Update~ Delete~
GuardDuty::Master guardduty  AcceptInvitation Get~Account  DisassociateFrom~Account
GuardDuty::Member guardduty  Create~s Get~s Create~s,Disassociate~s,StartMonitoring~s,StopMonitoring~s,Invite~s Delete~s
GuardDuty::PublishingDestination guardduty  Create~ Describe~ Update~ Delete~
GuardDuty::ThreatEntitySet guardduty  Create~ Get~ Update~ Delete~
GuardDuty::ThreatIntelSet guardduty  Create~ Get~ Update~ Delete~
GuardDuty::TrustedEntitySet guardduty  Create~ Get~ Update~ Delete~
HealthImaging::Datastore medical-imaging medical-imaging:R:A:datastore/% Create~ Get~  Delete~
HealthLake::DataTransformationProfile healthlake healthlake:R:A:dataTransformationProfile/% Create~ Get~ TagResource,UntagResource Delete~
HealthLake::FHIRDatastore healthlake healthlake:R:A:datastore/fhir/% Create~ Describe~ TagResource,UntagResource Delete~
IAM::Group iam iam::A:group/% Create~ Get~ Update~ Delete~
IAM::GroupPolicy iam  Put~ Get~ Put~ Delete~
IAM::InstanceProfile iam iam::A:instance-profile/% Create~ Get~ RemoveRoleFrom~,AddRoleTo~ Delete~
IAM::ManagedPolicy iam iam::A:policy/% CreatePolicy GetPolicy,ListEntitiesForPolicy,GetPolicyVersion DetachRolePolicy,DetachGroupPolicy,DetachUserPolicy,CreatePolicyVersion,DeletePolicyVersion,AttachGroupPolicy,AttachUserPolicy,AttachRolePolicy DeletePolicyVersion,DeletePolicy
IAM::OIDCProvider iam iam::A:oidc-provider/% CreateOpenIDConnectProvider GetOpenIDConnectProvider UpdateOpenIDConnectProviderThumbprint DeleteOpenIDConnectProvider
IAM::Role iam iam::A:role/% Create~ Get~ Update~ Delete~
IAM::RolePolicy iam  Put~ Get~ Put~ Delete~
IAM::SAMLProvider iam iam::A:saml-provider/% Create~ Get~ Update~ Delete~
IAM::ServerCertificate iam iam::A:server-certificate/% Upload~,Tag~ Get~ Tag~,Untag~ Delete~
IAM::ServiceLinkedRole iam  Create~ GetRole UpdateRole Delete~
IAM::User iam iam::A:user/% Create~ Get~ Update~ Delete~
IAM::UserPolicy iam  Put~ Get~ Put~ Delete~
IAM::VirtualMFADevice iam iam::A:mfa/% Create~ List~s TagMFADevice,UntagMFADevice Delete~
IVS::Channel ivs ivs:R:A:channel/% Create~ Get~ Update~ Delete~
IVS::EncoderConfiguration ivs ivs:R:A:encoder-configuration/% Create~ Get~ UntagResource,TagResource Delete~
IVS::IngestConfiguration ivs ivs:R:A:ingest-configuration/% Create~ Get~ Update~ Delete~
IVS::PlaybackKeyPair ivs ivs:R:A:playback-key/% Import~ Get~ UntagResource,TagResource Delete~
IVS::PlaybackRestrictionPolicy ivs ivs:R:A:playback-restriction-policy/% Create~ Get~ Update~ Delete~
IVS::PublicKey ivs ivs:R:A:public-key/% Import~ Get~ UntagResource,TagResource Delete~
IVS::RecordingConfiguration ivs ivs:R:A:recording-configuration/% Create~ Get~ TagResource,UntagResource Delete~
IVS::Stage ivs ivs:R:A:stage/% Create~ Get~ Update~ Delete~
IVS::StorageConfiguration ivs ivs:R:A:storage-configuration/% Create~ Get~ TagResource,UntagResource Delete~
IVS::StreamKey ivs ivs:R:A:stream-key/% Create~ Get~ TagResource,UntagResource Delete~
IVSChat::LoggingConfiguration ivschat ivschat:R:A:logging-configuration/% Create~ Get~ Update~ Delete~
IVSChat::Room ivschat ivschat:R:A:room/% Create~ Get~ Update~ Delete~
IdentityStore::Group identitystore identitystore:::group/% Create~ Describe~ Update~ Delete~
IdentityStore::GroupMembership identitystore identitystore:::membership/% Create~ Describe~  Delete~
ImageBuilder::Component imagebuilder  Create~ Get~ TagResource,UntagResource Delete~
ImageBuilder::ContainerRecipe imagebuilder  Create~ Get~ TagResource,UntagResource Delete~
ImageBuilder::DistributionConfiguration imagebuilder imagebuilder:R:A:distribution-configuration/% Create~ Get~ Update~ Delete~
ImageBuilder::Image imagebuilder  Create~ Get~ TagResource,UntagResource Delete~
ImageBuilder::ImagePipeline imagebuilder imagebuilder:R:A:image-pipeline/% Create~ Get~ Update~ Delete~
ImageBuilder::ImageRecipe imagebuilder  Create~ Get~ TagResource,UntagResource Delete~
ImageBuilder::InfrastructureConfiguration imagebuilder imagebuilder:R:A:infrastructure-configuration/% Create~ Get~ Update~ Delete~
ImageBuilder::LifecyclePolicy imagebuilder imagebuilder:R:A:lifecycle-policy/% Create~ Get~ Update~ Delete~
ImageBuilder::Workflow imagebuilder  Create~ Get~ TagResource,UntagResource Delete~
Inspector::AssessmentTarget inspector  Create~ Describe~s Update~ Delete~
Inspector::AssessmentTemplate inspector  Create~ Describe~s  Delete~
Inspector::ResourceGroup inspector  Create~ Create~  Create~
InspectorV2::CisScanConfiguration inspector2  Create~ List~s Update~ Delete~
InspectorV2::CodeSecurityIntegration inspector2  Create~ Get~ Update~ Delete~
InspectorV2::CodeSecurityScanConfiguration inspector2  Create~ Get~ Update~ Delete~
InspectorV2::Filter inspector2  Create~ List~s Update~ Delete~
Interconnect::Connection interconnect interconnect:R:A:connection/% Create~ Get~ Update~ Delete~
InternetMonitor::Monitor internetmonitor internetmonitor:R:A:monitor/% Create~ Get~ Update~ Delete~
Invoicing::InvoiceUnit invoicing invoicing::A:invoice-unit/% Create~ Get~ Update~ Delete~
IoT::AccountAuditConfiguration iot  Update~ Describe~ Update~ Delete~
IoT::Authorizer iot iot:R:A:authorizer/% Create~ Describe~ Update~ Delete~
IoT::BillingGroup iot iot:R:A:billinggroup/% Create~ Describe~ Update~ Delete~
IoT::CACertificate iot iot:R:A:cacert/% Register~ Describe~ Update~ Delete~
IoT::Certificate iot iot:R:A:cert/% Create~FromCsr Describe~ Update~ Delete~
IoT::CertificateProvider iot iot:R:A:certificateprovider/% Create~ Describe~ Update~ Delete~
IoT::Command iot iot:R:A:command/% Create~ Get~ Update~ Delete~
IoT::CustomMetric iot iot:R:A:custommetric/% Create~ Describe~ Update~ Delete~
IoT::Dimension iot iot:R:A:dimension/% Create~ Describe~ Update~ Delete~
IoT::DomainConfiguration iot iot:R:A:domainconfiguration/% Create~ Describe~ Update~ Delete~
IoT::EncryptionConfiguration iot  Update~ Describe~ Update~ Update~
IoT::FleetMetric iot iot:R:A:fleetmetric/% Create~ Describe~ Update~ Delete~
IoT::JobTemplate iot iot:R:A:jobtemplate/% Create~ Describe~  Delete~
IoT::Logging iot  SetV2~Options GetV2~Options SetV2~Options SetV2~Options
IoT::MitigationAction iot iot:R:A:mitigationaction/% Create~ Describe~ Update~ Delete~
IoT::Policy iot iot:R:A:policy/% Create~ Get~ SetDefault~Version Delete~
IoT::ProvisioningTemplate iot iot:R:A:provisioningtemplate/% Create~ Describe~ Update~ Delete~
IoT::ResourceSpecificLogging iot  SetV2LoggingLevel ListV2LoggingLevels SetV2LoggingLevel DeleteV2LoggingLevel
IoT::RoleAlias iot iot:R:A:rolealias/% Create~ Describe~ Update~ Delete~
IoT::ScheduledAudit iot iot:R:A:scheduledaudit/% Create~ Describe~ Update~ Delete~
IoT::SecurityProfile iot iot:R:A:securityprofile/% Create~ Describe~ Update~ Delete~
IoT::SoftwarePackage iot iot:R:A:package/% CreatePackage GetPackage UpdatePackage DeletePackage,DeletePackageVersion
IoT::SoftwarePackageVersion iot  CreatePackageVersion GetPackageVersion UpdatePackageVersion DeletePackageVersion
IoT::Thing iot iot:R:A:thing/% Create~ Describe~ Update~ Delete~
IoT::ThingGroup iot iot:R:A:thinggroup/% Create~ Describe~ Update~ Delete~
IoT::ThingType iot iot:R:A:thingtype/% Create~ Describe~ Update~ Delete~
IoT::TopicRule iot iot:R:A:rule/% Create~ Get~ Replace~ Delete~
IoT::TopicRuleDestination iot  Create~ Get~ Update~ Delete~
IoTAnalytics::Channel iotanalytics iotanalytics:R:A:channel/% Create~ Describe~ Update~ Delete~
IoTAnalytics::Dataset iotanalytics iotanalytics:R:A:dataset/% Create~ Describe~ Update~ Delete~
IoTAnalytics::Datastore iotanalytics iotanalytics:R:A:datastore/% Create~ Describe~ Update~ Delete~
IoTAnalytics::Pipeline iotanalytics iotanalytics:R:A:pipeline/% Create~ Describe~ Update~ Delete~
IoTCoreDeviceAdvisor::SuiteDefinition iotdeviceadvisor iotdeviceadvisor:R:A:suitedefinition/% Create~ Get~ Update~ Delete~
IoTEvents::AlarmModel iotevents  Create~ Describe~ Update~ Delete~
IoTEvents::DetectorModel iotevents  Create~ Describe~ Update~ Delete~
IoTEvents::Input iotevents  Create~ Describe~ Update~ Delete~
IoTFleetHub::Application iotfleethub  Create~ Describe~ Update~ Delete~
IoTFleetWise::Campaign iotfleetwise iotfleetwise:R:A:campaign/% Create~ Get~ Update~ Delete~
IoTFleetWise::DecoderManifest iotfleetwise iotfleetwise:R:A:decoder-manifest/% Create~ Get~ Update~ Delete~
IoTFleetWise::Fleet iotfleetwise iotfleetwise:R:A:fleet/% Create~ Get~ Update~ Delete~
IoTFleetWise::ModelManifest iotfleetwise iotfleetwise:R:A:model-manifest/% Create~ Get~ Update~ Delete~
IoTFleetWise::SignalCatalog iotfleetwise iotfleetwise:R:A:signal-catalog/% Create~ Get~ Update~ Delete~
IoTFleetWise::StateTemplate iotfleetwise iotfleetwise:R:A:state-template/% Create~ Get~ Update~ Delete~
IoTFleetWise::Vehicle iotfleetwise iotfleetwise:R:A:vehicle/% Create~ Get~ Update~ Delete~
IoTSiteWise::AccessPolicy iotsitewise iotsitewise:R:A:access-policy/% Create~ Describe~ Update~ Delete~
IoTSiteWise::Asset iotsitewise iotsitewise:R:A:asset/% Create~ Describe~ Update~ Delete~
IoTSiteWise::AssetModel iotsitewise iotsitewise:R:A:asset-model/% Create~ Describe~ Update~ Delete~
IoTSiteWise::ComputationModel iotsitewise iotsitewise:R:A:computation-model/% Create~ Describe~ Update~ Delete~
IoTSiteWise::Dashboard iotsitewise iotsitewise:R:A:dashboard/% Create~ Describe~ Update~ Delete~
IoTSiteWise::Dataset iotsitewise iotsitewise:R:A:dataset/% Create~ Describe~ Update~ Delete~
IoTSiteWise::Gateway iotsitewise iotsitewise:R:A:gateway/% Create~ Describe~ Update~ Delete~
IoTSiteWise::Portal iotsitewise iotsitewise:R:A:portal/% Create~ Describe~ Update~ Delete~
IoTSiteWise::Project iotsitewise iotsitewise:R:A:project/% Create~ Describe~ Update~ Delete~
IoTTwinMaker::ComponentType iottwinmaker  Create~ Get~ Update~ Delete~
IoTTwinMaker::Entity iottwinmaker  Create~ Get~ Update~ Delete~
IoTTwinMaker::Scene iottwinmaker  Create~ Get~ Update~ Delete~
IoTTwinMaker::SyncJob iottwinmaker  Create~ Get~  Delete~
IoTTwinMaker::Workspace iottwinmaker iottwinmaker:R:A:workspace/% Create~ Get~ Update~ Delete~
IoTWireless::Destination iotwireless iotwireless:R:A:Destination/% Create~ Get~ Update~ Delete~
IoTWireless::DeviceProfile iotwireless iotwireless:R:A:DeviceProfile/% Create~ Get~ TagResource,UntagResource Delete~
IoTWireless::FuotaTask iotwireless iotwireless:R:A:FuotaTask/% Create~ Get~ Update~ Delete~
IoTWireless::MulticastGroup iotwireless iotwireless:R:A:MulticastGroup/% Create~ Get~ Update~ Delete~
IoTWireless::NetworkAnalyzerConfiguration iotwireless iotwireless:R:A:NetworkAnalyzerConfiguration/% Create~ Get~ Update~ Delete~
IoTWireless::PartnerAccount iotwireless iotwireless:R:A:SidewalkAccount/% AssociateAwsAccountWith~ Get~ Update~ DisassociateAwsAccountFrom~
IoTWireless::ServiceProfile iotwireless iotwireless:R:A:ServiceProfile/% Create~ Get~ TagResource,UntagResource Delete~
IoTWireless::TaskDefinition iotwireless iotwireless:R:A:WirelessGatewayTaskDefinition/% CreateWirelessGateway~ GetWirelessGateway~ TagResource,UntagResource DeleteWirelessGateway~
IoTWireless::WirelessDevice iotwireless iotwireless:R:A:WirelessDevice/% Create~ Get~ Update~ Delete~
IoTWireless::WirelessDeviceImportTask iotwireless iotwireless:R:A:ImportTask/% Start~,StartSingle~ Get~ Update~ Delete~
IoTWireless::WirelessGateway iotwireless iotwireless:R:A:WirelessGateway/% Create~ Get~ Update~ Delete~
KMS::Alias kms kms:R:A:alias/% Create~ List~es Update~ Delete~
KMS::Key kms kms:R:A:key/% Create~ Describe~ Update~Description Schedule~Deletion
KMS::ReplicaKey kms  CreateKey DescribeKey,GetKeyPolicy UpdateKeyDescription ScheduleKeyDeletion
KafkaConnect::Connector kafkaconnect  Create~ Describe~ Update~ Delete~
KafkaConnect::CustomPlugin kafkaconnect  Create~ Describe~ TagResource,UntagResource Delete~
KafkaConnect::WorkerConfiguration kafkaconnect  Create~ Describe~ TagResource,UntagResource Delete~
Kendra::DataSource kendra  Create~ Describe~ Update~ Delete~
Kendra::Faq kendra  Create~ Describe~ UntagResource,TagResource Delete~
Kendra::Index kendra kendra:R:A:index/% Create~ Describe~ Update~ Delete~
KendraRanking::ExecutionPlan kendra-ranking kendra-ranking:R:A:rescore-execution-plan/% CreateRescore~ DescribeRescore~ UpdateRescore~ DeleteRescore~
Kinesis::ResourcePolicy kinesis  Put~ Get~ Put~ Delete~
Kinesis::Stream kinesis kinesis:R:A:stream/% Create~ Describe~Summary Update~Mode,Update~WarmThroughput Delete~
Kinesis::StreamConsumer kinesis  Register~ Describe~  Deregister~
KinesisAnalyticsV2::Application kinesisanalytics kinesisanalytics:R:A:application/% Create~ Describe~ Update~ Delete~
KinesisFirehose::DeliveryStream firehose firehose:R:A:deliverystream/% Create~ Describe~ UpdateDestination Delete~
KinesisVideo::SignalingChannel kinesisvideo  Create~ Describe~ Update~ Delete~
KinesisVideo::Stream kinesisvideo  Create~ Describe~ Update~ Delete~
LakeFormation::DataCellsFilter lakeformation  Create~ List~  Delete~
LakeFormation::PrincipalPermissions lakeformation  GrantPermissions ListPermissions  RevokePermissions
LakeFormation::Tag lakeformation  CreateLF~ GetLF~ UpdateLF~ DeleteLF~
LakeFormation::TagAssociation lakeformation  AddLFTagsToResource GetResourceLFTags  RemoveLFTagsFromResource
Lambda::Alias lambda  Create~ Get~ Update~ Delete~
Lambda::CapacityProvider lambda lambda:R:A:capacity-provider:% Create~ Get~ Update~ Delete~
Lambda::CodeSigningConfig lambda lambda:R:A:code-signing-config:% Create~ Get~ Update~ Delete~
Lambda::EventInvokeConfig lambda  PutFunction~ GetFunction~ UpdateFunction~ DeleteFunction~
Lambda::EventSourceMapping lambda lambda:R:A:event-source-mapping:% Create~ Get~ Update~ Delete~
Lambda::Function lambda lambda:R:A:function:% Create~ Get~ Update~Configuration,Update~Code Delete~
Lambda::LayerVersion lambda  Publish~ Get~  Delete~
Lambda::LayerVersionPermission lambda  Add~ GetLayerVersionPolicy  Remove~
Lambda::MicrovmImage lambda lambda:R:A:microvm-image:% Create~ Get~ Update~ Delete~
Lambda::NetworkConnector lambda lambda:R:A:network-connector:% Create~ Get~ Update~ Delete~
Lambda::Permission lambda  Add~ GetPolicy  Remove~
Lambda::Url lambda  CreateFunction~Config GetFunction~Config UpdateFunction~Config DeleteFunction~Config
Lambda::Version lambda  PutProvisionedConcurrencyConfig,PutRuntimeManagementConfig,PutFunctionScalingConfig GetFunctionConfiguration,GetProvisionedConcurrencyConfig,GetRuntimeManagementConfig,GetFunctionScalingConfig PutFunctionScalingConfig DeleteFunction
LaunchWizard::Deployment launchwizard launchwizard:R:A:deployment/% Create~ Get~ TagResource,UntagResource Delete~
Lex::Bot lex lex:R:A:bot:% Create~ Describe~ Update~ Delete~
Lex::BotAlias lex  Create~ Describe~ Update~ Delete~
Lex::BotVersion lex  Create~ Describe~  Delete~
Lex::ResourcePolicy lex  Create~ Describe~ Update~ Delete~
LicenseManager::Grant license-manager license-manager::A:grant:% Create~ Get~ Create~Version Delete~
LicenseManager::License license-manager license-manager::A:license:% Create~ Get~ Create~Version Delete~
LicenseManager::LicenseAssetRuleSet license-manager license-manager:R:A:license-asset-ruleset:% CreateLicenseAssetRuleset GetLicenseAssetRuleset UpdateLicenseAssetRuleset DeleteLicenseAssetRuleset
Lightsail::Alarm lightsail lightsail:R:A:Alarm/% Put~ Get~s Put~ Delete~
Lightsail::Bucket lightsail lightsail:R:A:Bucket/% Create~ Get~s Update~ Delete~
Lightsail::Certificate lightsail lightsail:R:A:Certificate/% Create~ Get~s TagResource,UntagResource Delete~
Lightsail::Container lightsail lightsail:R:A:ContainerService/% Create~Service,Create~ServiceDeployment Get~Services Update~Service Delete~Service
Lightsail::Database lightsail lightsail:R:A:RelationalDatabase/% CreateRelational~ GetRelational~,GetRelational~s UpdateRelational~,UpdateRelational~Parameters DeleteRelational~
Lightsail::DatabaseSnapshot lightsail  CreateRelational~ GetRelational~ TagResource,UntagResource DeleteRelational~
Lightsail::Disk lightsail lightsail:R:A:Disk/% Create~ Get~,Get~s EnableAddOn,DisableAddOn,TagResource,UntagResource Delete~
Lightsail::DiskSnapshot lightsail lightsail:R:A:DiskSnapshot/% Create~ Get~ TagResource,UntagResource Delete~
Lightsail::Distribution lightsail lightsail:R:A:Distribution/% Create~ Get~s Update~ Delete~
Lightsail::Domain lightsail lightsail:R:A:Domain/% Create~ Get~ Create~Entry,Delete~Entry Delete~
Lightsail::Instance lightsail lightsail:R:A:Instance/% Create~s Get~s,Get~ Put~PublicPorts Delete~
Lightsail::InstanceSnapshot lightsail lightsail:R:A:InstanceSnapshot/% Create~ Get~ TagResource,UntagResource Delete~
Lightsail::LoadBalancer lightsail lightsail:R:A:LoadBalancer/% Create~ Get~,Get~s Update~Attribute Delete~
Lightsail::LoadBalancerTlsCertificate lightsail lightsail:R:A:LoadBalancerTlsCertificate/% Create~ Get~s UpdateLoadBalancerAttribute Delete~
Lightsail::StaticIp lightsail lightsail:R:A:StaticIp/% Allocate~,Attach~ Get~,Get~s Attach~,Detach~ Release~
Location::APIKey geo geo:R:A:api-key/% CreateKey DescribeKey UpdateKey DeleteKey
Location::GeofenceCollection geo geo:R:A:geofence-collection/% Create~ Describe~ Update~ Delete~
Location::Map geo geo:R:A:map/% Create~ Describe~ Update~ Delete~
Location::PlaceIndex geo geo:R:A:place-index/% Create~ Describe~ Update~ Delete~
Location::RouteCalculator geo geo:R:A:route-calculator/% Create~ Describe~ Update~ Delete~
Location::Tracker geo geo:R:A:tracker/% Create~ Describe~ Update~ Delete~
Location::TrackerConsumer geo  Associate~ List~s  Disassociate~
Logs::AccountPolicy logs  CreateLogDelivery DescribeAccountPolicies,GetTransformer,GetMetricExtractionPolicy Put~ Delete~
Logs::Delivery logs logs:R:A:delivery:% Create~ Get~ Update~Configuration Delete~
Logs::DeliveryDestination logs logs:R:A:delivery-destination:% Put~ Get~ Put~ Delete~
Logs::DeliverySource logs logs:R:A:delivery-source:% Put~ Get~ Put~ Delete~
Logs::Destination logs logs:R:A:destination:% Put~ Describe~s Put~ Delete~
Logs::Integration logs  Put~ Get~  Delete~
Logs::LogAnomalyDetector logs logs:R:A:anomaly-detector:% Create~ Get~ Update~ Delete~
Logs::LogGroup logs logs:R:A:log-group:% Create~ Describe~s PutRetentionPolicy,PutDataProtectionPolicy Delete~
Logs::LogStream logs  Create~ Describe~s  Delete~
Logs::MetricFilter logs  Put~ Describe~s Put~ Delete~
Logs::QueryDefinition logs  Put~ Describe~s Put~ Delete~
Logs::ResourcePolicy logs  Put~ DescribeResourcePolicies Put~ Delete~
Logs::ScheduledQuery logs logs:R:A:scheduled-query:% Create~ Get~ Update~ Delete~
Logs::SubscriptionFilter logs  Put~ Describe~s Put~ Delete~
Logs::Transformer logs  Put~ Get~ Put~ Delete~
LookoutEquipment::InferenceScheduler lookoutequipment  Create~ Describe~ Update~ Delete~
LookoutMetrics::Alert lookoutmetrics  Create~ Describe~  Delete~
LookoutMetrics::AnomalyDetector lookoutmetrics  Create~ Describe~ Update~ Delete~
LookoutVision::Project lookoutvision  Create~ Describe~  Delete~
M2::Application m2 m2:R:A:app/% Create~ Get~ Update~ Delete~
M2::Deployment m2  Create~ List~s,Get~ Create~ DeleteApplicationFromEnvironment
M2::Environment m2 m2:R:A:env/% Create~ Get~ Update~ Delete~
MPA::ApprovalTeam mpa mpa:R:A:approval-team/% Create~ Get~ Update~ DeleteInactive~Version
MPA::IdentitySource mpa mpa:R:A:identity-source/% Create~ Get~ TagResource,UntagResource Delete~
MSK::BatchScramSecret kafka  BatchAssociateScramSecret ListScramSecrets BatchAssociateScramSecret,BatchDisassociateScramSecret BatchDisassociateScramSecret
MSK::Channel kafka  Create~ Describe~ Update~ Delete~
MSK::Cluster kafka  Create~ Describe~ Update~KafkaVersion,Update~Configuration Delete~
MSK::ClusterPolicy kafka  Put~ Get~ Put~ Delete~
MSK::Configuration kafka  Create~ Describe~ Update~ Delete~
MSK::Replicator kafka  Create~ Describe~ UpdateReplicationInfo Delete~
MSK::ServerlessCluster kafka  CreateClusterV2 DescribeClusterV2  DeleteCluster
MSK::Topic kafka-cluster  Create~ Describe~ Alter~,Alter~DynamicConfiguration Delete~
MSK::VpcConnection kafka  Create~ Describe~ TagResource,UntagResource Delete~
MWAA::Environment airflow airflow:R:A:environment/% Create~ Get~ Update~ Delete~
MWAAServerless::Workflow airflow-serverless airflow-serverless:R:A:workflow/% Create~ Get~ Update~ Delete~
Macie::AllowList macie2 macie2:R:A:allow-list/% Create~ Get~ Update~ Delete~
Macie::CustomDataIdentifier macie2 macie2:R:A:custom-data-identifier/% Create~ Get~ TagResource,UntagResource Delete~
Macie::FindingsFilter macie2 macie2:R:A:findings-filter/% Create~ Get~ Update~ Delete~
Macie::Session macie2  EnableMacie GetMacie~ UpdateMacie~ DisableMacie
ManagedBlockchain::Accessor managedblockchain managedblockchain:R:A:accessors/% Create~ Get~ Create~ Delete~
MediaConnect::Bridge mediaconnect  Create~ Describe~ Update~ Delete~
MediaConnect::BridgeOutput mediaconnect  Add~s DescribeBridge Update~ Remove~
MediaConnect::BridgeSource mediaconnect  Add~s DescribeBridge Update~ Remove~
MediaConnect::Flow mediaconnect  Create~ Describe~ Update~ Delete~
MediaConnect::FlowEntitlement mediaconnect  Grant~s DescribeFlow,ListFlows Update~ Revoke~
MediaConnect::FlowOutput mediaconnect  Add~s DescribeFlow,ListFlows Update~ Remove~
MediaConnect::FlowSource mediaconnect  CreateFlow DescribeFlow,ListFlows Update~ Remove~
MediaConnect::FlowVpcInterface mediaconnect  Add~s DescribeFlow Add~s,Remove~ Remove~
MediaConnect::Gateway mediaconnect  Create~ Describe~  Delete~
MediaConnect::RouterInput mediaconnect mediaconnect:R:A:routerInput:% Create~ Get~ Update~ Delete~
MediaConnect::RouterNetworkInterface mediaconnect mediaconnect:R:A:routerNetworkInterface:% Create~ Get~ Update~ Delete~
MediaConnect::RouterOutput mediaconnect mediaconnect:R:A:routerOutput:% Create~ Get~ Update~ Delete~
MediaConvert::Preset mediaconvert mediaconvert:R:A:presets/% Create~ Get~ Update~ Delete~
MediaLive::ChannelPlacementGroup medialive  Create~ Describe~ Update~ Delete~
MediaLive::CloudWatchAlarmTemplate medialive medialive:R:A:cloudwatch-alarm-template:% Create~ Get~ Update~ Delete~
MediaLive::CloudWatchAlarmTemplateGroup medialive medialive:R:A:cloudwatch-alarm-template-group:% Create~ Get~ Update~ Delete~
MediaLive::Cluster medialive medialive:R:A:cluster:% Create~ Describe~ Update~ Delete~
MediaLive::EventBridgeRuleTemplate medialive medialive:R:A:eventbridge-rule-template:% Create~ Get~ Update~ Delete~
MediaLive::EventBridgeRuleTemplateGroup medialive medialive:R:A:eventbridge-rule-template-group:% Create~ Get~ Update~ Delete~
MediaLive::Multiplex medialive medialive:R:A:multiplex:% Create~ Describe~ Update~ Delete~
MediaLive::Multiplexprogram medialive  CreateMultiplexProgram DescribeMultiplexProgram UpdateMultiplexProgram DeleteMultiplexProgram
MediaLive::Network medialive medialive:R:A:network:% Create~ Describe~ Update~ Delete~
MediaLive::Node medialive  Create~ Describe~ Update~ Delete~
MediaLive::SdiSource medialive medialive:R:A:sdiSource:% Create~ Describe~ Update~ Delete~
MediaLive::SignalMap medialive medialive:R:A:signal-map:% Create~ Get~ StartUpdate~ Delete~
MediaPackage::Asset mediapackage-vod mediapackage-vod:R:A:assets/% Create~ Describe~  Delete~
MediaPackage::Channel mediapackage mediapackage:R:A:channels/% Create~ Describe~ Update~ Delete~
MediaPackage::OriginEndpoint mediapackage mediapackage:R:A:origin_endpoints/% Create~ Describe~ Update~ Delete~
MediaPackage::PackagingConfiguration mediapackage-vod mediapackage-vod:R:A:packaging-configurations/% Create~ Describe~  Delete~
MediaPackage::PackagingGroup mediapackage-vod mediapackage-vod:R:A:packaging-groups/% Create~ Describe~ Update~ Delete~
MediaPackageV2::Channel mediapackagev2  Create~ Get~ Update~ Delete~
MediaPackageV2::ChannelGroup mediapackagev2 mediapackagev2:R:A:channelGroup/% Create~ Get~ Update~ Delete~
MediaPackageV2::ChannelPolicy mediapackagev2  Put~ Get~ Put~ Delete~
MediaPackageV2::OriginEndpoint mediapackagev2  Create~ Get~ Update~ Delete~
MediaPackageV2::OriginEndpointPolicy mediapackagev2  Put~ Get~ Put~ Delete~
MediaTailor::Channel mediatailor mediatailor:R:A:channel/% Create~ Describe~ Update~ Delete~
MediaTailor::ChannelPolicy mediatailor  Put~ Get~ Put~ Delete~
MediaTailor::LiveSource mediatailor  Create~ Describe~ Update~ Delete~
MediaTailor::PlaybackConfiguration mediatailor mediatailor:R:A:playbackConfiguration/% Put~ Get~ Put~ Delete~
MediaTailor::SourceLocation mediatailor mediatailor:R:A:sourceLocation/% Create~ Describe~ Update~ Delete~
MediaTailor::VodSource mediatailor  Create~ Describe~ Update~ Delete~
MemoryDB::ACL memorydb memorydb:R:A:acl/% Create~ Describe~s Update~ Delete~
MemoryDB::Cluster memorydb memorydb:R:A:cluster/% Create~ Describe~s Update~ Delete~
MemoryDB::MultiRegionCluster memorydb memorydb::A:multiregioncluster/% Create~ Describe~s Update~ Delete~
MemoryDB::ParameterGroup memorydb memorydb:R:A:parametergroup/% Create~ Describe~s Update~ Delete~
MemoryDB::SubnetGroup memorydb memorydb:R:A:subnetgroup/% Create~ Describe~s Update~ Delete~
MemoryDB::User memorydb memorydb:R:A:user/% Create~ Describe~s Update~ Delete~
Neptune::DBCluster rds arn:aws:rds:R:A:cluster:% Create~ Describe~s Modify~ Delete~
Neptune::DBClusterParameterGroup rds arn:aws:rds:R:A:cluster-pg:% Create~ Describe~s Modify~ Delete~
Neptune::DBInstance rds rds:R:A:db:% Create~ Describe~s Modify~ Delete~
Neptune::DBParameterGroup rds rds:R:A:pg:% Create~ Describe~s Modify~ Delete~
Neptune::DBSubnetGroup rds rds:R:A:subgrp:% Create~ Describe~s Modify~ Delete~
Neptune::EventSubscription rds rds:R:A:es:% Create~ Describe~s Modify~ Delete~
Neptune::GlobalCluster rds  Create~ Describe~s Modify~ Delete~
NeptuneGraph::Graph neptune-graph neptune-graph:R:A:graph/% Create~ Get~ Update~ Delete~
NeptuneGraph::GraphSnapshot neptune-graph neptune-graph:R:A:graph-snapshot/% Create~ Get~ TagResource,UntagResource Delete~
NeptuneGraph::PrivateGraphEndpoint neptune-graph  Create~ Get~  Delete~
NetworkFirewall::Firewall network-firewall network-firewall:R:A:firewall/% Create~ Describe~ Update~Description,Update~DeleteProtection,Update~PolicyChangeProtection,Update~AnalysisSettings Delete~
NetworkFirewall::FirewallPolicy network-firewall network-firewall:R:A:firewall-policy/% Create~ Describe~ Update~ Delete~
NetworkFirewall::LoggingConfiguration network-firewall  Update~ Describe~ Update~ Update~
NetworkFirewall::RuleGroup network-firewall network-firewall:R:A:stateless-rulegroup/% Create~ Describe~ Update~ Delete~
NetworkFirewall::TLSInspectionConfiguration network-firewall network-firewall:R:A:tls-configuration/% Create~ Describe~ Update~ Delete~
NetworkFirewall::VpcEndpointAssociation network-firewall network-firewall:R:A:vpc-endpoint-association/% Create~ Describe~ TagResource,UntagResource Delete~
NetworkFlowMonitor::Monitor networkflowmonitor networkflowmonitor:R:A:monitor/% Create~ Get~ Update~ Delete~
NetworkManager::ConnectAttachment networkmanager networkmanager::A:attachment/% Create~ Get~ TagResource,UntagResource DeleteAttachment
NetworkManager::ConnectPeer networkmanager networkmanager::A:connect-peer/% Create~ Get~ TagResource,UntagResource Delete~
NetworkManager::CoreNetwork networkmanager networkmanager::A:core-network/% Create~ Get~ Update~ Delete~
NetworkManager::CoreNetworkPrefixListAssociation networkmanager  Create~ List~s  Delete~
NetworkManager::CustomerGatewayAssociation networkmanager  AssociateCustomerGateway Get~s  DisassociateCustomerGateway
NetworkManager::Device networkmanager  Create~ Get~s Update~ Delete~
NetworkManager::DirectConnectGatewayAttachment networkmanager  Create~ Get~ Update~ DeleteAttachment
NetworkManager::GlobalNetwork networkmanager networkmanager::A:global-network/% Create~ Describe~s Update~ Delete~
NetworkManager::Link networkmanager  Create~ Get~s Update~ Delete~
NetworkManager::LinkAssociation networkmanager  AssociateLink Get~s  DisassociateLink
NetworkManager::Site networkmanager  Create~ Get~s Update~ Delete~
NetworkManager::SiteToSiteVpnAttachment networkmanager  Create~ Get~ TagResource,UntagResource DeleteAttachment
NetworkManager::TransitGatewayPeering networkmanager networkmanager::A:peering/% Create~ Get~ TagResource,UntagResource DeletePeering
NetworkManager::TransitGatewayRegistration networkmanager  RegisterTransitGateway Get~s  DeregisterTransitGateway
NetworkManager::TransitGatewayRouteTableAttachment networkmanager  Create~ Get~ TagResource,UntagResource DeleteAttachment
NetworkManager::VpcAttachment networkmanager networkmanager::A:attachment/% Create~ Get~ Update~ DeleteAttachment
Notifications::ChannelAssociation notifications  AssociateChannel ListChannels  DisassociateChannel
Notifications::EventRule notifications  Create~ Get~ Update~ Delete~
Notifications::ManagedNotificationAccountContactAssociation notifications  AssociateManagedNotificationAccountContact ListManagedNotificationChannelAssociations  DisassociateManagedNotificationAccountContact
Notifications::ManagedNotificationAdditionalChannelAssociation notifications  AssociateManagedNotificationAdditionalChannel ListManagedNotificationChannelAssociations  DisassociateManagedNotificationAdditionalChannel
Notifications::NotificationConfiguration notifications notifications::A:configuration/% Create~ Get~ Update~ Delete~
Notifications::NotificationHub notifications  Register~ List~s  Deregister~
Notifications::OrganizationalUnitAssociation notifications  AssociateOrganizationalUnit ListOrganizationalUnits  DisassociateOrganizationalUnit
NotificationsContacts::EmailContact notifications-contacts notifications-contacts::A:emailcontact/% Create~ Get~  Delete~
NovaAct::WorkflowDefinition nova-act nova-act:R:A:workflow-definition/% Create~ Get~  Delete~
ODB::CloudAutonomousVmCluster odb odb:R:A:cloud-autonomous-vm-cluster/% Create~ Get~ TagResource,UntagResource,AssociateIamRoleToResource,DisassociateIamRoleFromResource Delete~
ODB::CloudExadataInfrastructure odb odb:R:A:cloud-exadata-infrastructure/% Create~ Get~ Update~ Delete~
ODB::CloudVmCluster odb odb:R:A:cloud-vm-cluster/% Create~ Get~ TagResource,UntagResource,AssociateIamRoleToResource,DisassociateIamRoleFromResource Delete~
ODB::OdbNetwork odb odb:R:A:odb-network/% Create~ Get~,List~s Update~ Delete~
ODB::OdbPeeringConnection odb odb:R:A:odb-peering-connection/% Create~ Get~ Update~ Delete~
OSIS::Pipeline osis osis:R:A:pipeline/% Create~ Get~ Update~ Delete~
Oam::Link oam oam:R:A:link/% Create~ Get~ Update~ Delete~
Oam::Sink oam oam:R:A:sink/% Create~ Get~ Put~Policy Delete~
ObservabilityAdmin::OrganizationCentralizationRule observabilityadmin observabilityadmin:R:A:organization-centralization-rule/% CreateCentralizationRuleForOrganization GetCentralizationRuleForOrganization UpdateCentralizationRuleForOrganization DeleteCentralizationRuleForOrganization
ObservabilityAdmin::OrganizationTelemetryRule observabilityadmin observabilityadmin:R:A:organization-telemetry-rule/% CreateTelemetryRuleForOrganization GetTelemetryRuleForOrganization,GetTelemetryEvaluationStatusForOrganization UpdateTelemetryRuleForOrganization DeleteTelemetryRuleForOrganization
ObservabilityAdmin::S3TableIntegration observabilityadmin observabilityadmin:R:A:s3tableintegration/% Create~ Get~ TagResource,UntagResource Delete~
ObservabilityAdmin::TelemetryEnrichment observabilityadmin observabilityadmin:R:A:telemetry-enrichments/% Start~ Get~Status Start~ Stop~
ObservabilityAdmin::TelemetryPipelines observabilityadmin observabilityadmin:R:A:telemetry-pipeline/% CreateTelemetryPipeline GetTelemetryPipeline UpdateTelemetryPipeline DeleteTelemetryPipeline
ObservabilityAdmin::TelemetryRule observabilityadmin observabilityadmin:R:A:telemetry-rule/% Create~ Get~ Update~ Delete~
Omics::AnnotationStore omics omics:R:A:annotationStore/% Create~ Get~ Update~ Delete~
Omics::Configuration omics omics:R:A:configuration/% Create~ Get~  Delete~
Omics::ReferenceStore omics omics:R:A:referenceStore/% Create~ Get~  Delete~
Omics::RunGroup omics omics:R:A:runGroup/% Create~ Get~ Update~ Delete~
Omics::SequenceStore omics omics:R:A:sequenceStore/% Create~ Get~ Update~ Delete~
Omics::VariantStore omics omics:R:A:variantStore/% Create~ Get~ Update~ Delete~
Omics::Workflow omics omics:R:A:workflow/% Create~ Get~ Update~ Delete~
Omics::WorkflowVersion omics  Create~ Get~ Update~ Delete~
OpenSearchServerless::AccessPolicy aoss  Create~ Get~ Update~ Delete~
OpenSearchServerless::Collection aoss aoss:R:A:collection/% Create~ BatchGet~ Update~ Delete~
OpenSearchServerless::CollectionGroup aoss aoss:R:A:collection-group/% Create~ BatchGet~ Update~ Delete~
OpenSearchServerless::CollectionIndex aoss  CreateIndex GetIndex UpdateIndex DeleteIndex
OpenSearchServerless::Index aoss  APIAccessAll APIAccessAll APIAccessAll APIAccessAll
OpenSearchServerless::LifecyclePolicy aoss  Create~ BatchGet~ Update~ Delete~
OpenSearchServerless::SecurityConfig aoss  Create~ Get~ Update~ Delete~
OpenSearchServerless::SecurityPolicy aoss  Create~ Get~ Update~ Delete~
OpenSearchServerless::VpcEndpoint aoss  Create~ BatchGet~ Update~ Delete~
OpenSearchService::Application es opensearch:R:A:application/% Create~ Get~ Update~ Delete~
OpenSearchService::Domain es es:R:A:domain/% Create~ Describe~ Update~ Delete~
Organizations::Account organizations  Create~ Describe~ Move~ Close~
Organizations::Organization organizations organizations::A:organization/% Create~ Describe~  Delete~
Organizations::OrganizationalUnit organizations  Create~ Describe~ Update~ Delete~
Organizations::Policy organizations  Create~ Describe~ Update~ Delete~
Organizations::ResourcePolicy organizations  Put~ Describe~ Put~ Delete~
Outposts::Site outposts outposts:R:A:site/% Create~ Get~ Update~ Delete~
PCAConnectorAD::Connector pca-connector-ad pca-connector-ad:R:A:connector/% Create~ Get~ TagResource,UntagResource Delete~
PCAConnectorAD::DirectoryRegistration pca-connector-ad pca-connector-ad:R:A:directory-registration/% Create~ Get~ TagResource,UntagResource Delete~
PCAConnectorAD::ServicePrincipalName pca-connector-ad  Create~ Get~  Delete~
PCAConnectorAD::Template pca-connector-ad  Create~ Get~ Update~ Delete~
PCAConnectorAD::TemplateGroupAccessControlEntry pca-connector-ad  Create~ Get~ Update~ Delete~
PCAConnectorSCEP::Challenge pca-connector-scep  Create~ Get~Metadata TagResource,UntagResource Delete~
PCAConnectorSCEP::Connector pca-connector-scep pca-connector-scep:R:A:connector/% Create~ Get~ TagResource,UntagResource Delete~
PCS::Cluster pcs pcs:R:A:cluster/% Create~ Get~ Update~ Delete~
PCS::ComputeNodeGroup pcs  Create~ Get~ Update~ Delete~
PCS::Queue pcs  Create~ Get~ Update~ Delete~
Panorama::ApplicationInstance panorama panorama:R:A:applicationInstance/% Create~ Describe~ TagResource,UntagResource Remove~
Panorama::Package panorama panorama:R:A:package/% Create~ Describe~ TagResource,UntagResource Delete~
Panorama::PackageVersion panorama  Register~ Describe~ Register~ Deregister~
PaymentCryptography::Alias payment-cryptography payment-cryptography:R:A:alias/% Create~ Get~ Update~ Delete~
PaymentCryptography::Key payment-cryptography payment-cryptography:R:A:key/% Create~ Get~ PutResourcePolicy Delete~
Personalize::Dataset personalize personalize:R:A:dataset/% Create~ Describe~ Create~ImportJob Delete~
Personalize::DatasetGroup personalize personalize:R:A:dataset-group/% Create~ Describe~  Delete~
Personalize::Schema personalize personalize:R:A:schema/% Create~ Describe~  Delete~
Personalize::Solution personalize personalize:R:A:solution/% Create~ Describe~  Delete~
Pinpoint::InAppTemplate mobiletargeting  Create~ Get~ Update~ Delete~
Pipes::Pipe pipes pipes:R:A:pipe/% Create~ Describe~ Update~ Delete~
Proton::EnvironmentAccountConnection proton proton:R:A:environment-account-connection/% Create~ Get~ Update~ Delete~
Proton::EnvironmentTemplate proton proton:R:A:environment-template/% Create~ Get~ Update~ Delete~
Proton::ServiceTemplate proton proton:R:A:service-template/% Create~ Get~ Update~ Delete~
QBusiness::Application qbusiness qbusiness:R:A:application/% Create~ Get~ Update~ Delete~
QBusiness::DataAccessor qbusiness  Create~ Get~ Update~ Delete~
QBusiness::DataSource qbusiness  Create~ Get~ Update~ Delete~
QBusiness::Index qbusiness  Create~ Get~ Update~ Delete~
QBusiness::Permission qbusiness  PutResourcePolicy GetPolicy  Disassociate~
QBusiness::Plugin qbusiness  Create~ Get~ Update~ Delete~
QBusiness::Retriever qbusiness  Create~ Get~ Update~ Delete~
QBusiness::WebExperience qbusiness  Create~ Get~ Update~ Delete~
QLDB::Stream qldb  ~JournalToKinesis DescribeJournalKinesis~ UntagResource,TagResource CancelJournalKinesis~
QuickSight::ActionConnector quicksight quicksight:R:A:action-connector/% Create~ Describe~ Update~ Delete~
QuickSight::Agent quicksight quicksight:R:A:agent/% Create~ Describe~ Update~ Delete~
QuickSight::Analysis quicksight quicksight:R:A:analysis/% Create~ Describe~ Update~ Delete~
QuickSight::CustomPermissions quicksight quicksight:R:A:custompermissions/% Create~ Describe~ Update~ Delete~
QuickSight::Dashboard quicksight quicksight:R:A:dashboard/% Create~ Describe~ Update~ Delete~
QuickSight::DataSet quicksight quicksight:R:A:dataset/% Create~ Describe~ Update~ Delete~
QuickSight::DataSource quicksight quicksight:R:A:datasource/% Create~ Describe~ Update~ Delete~
QuickSight::Folder quicksight quicksight:R:A:folder/% Create~ Describe~ Update~ Delete~
QuickSight::KnowledgeBase quicksight quicksight:R:A:knowledge-base/% Create~ Describe~ Update~ Delete~
QuickSight::OAuthClientApplication quicksight quicksight:R:A:oauthClientApplication/% Create~ Describe~ Update~ Delete~
QuickSight::RefreshSchedule quicksight  Create~ Describe~ Update~ Delete~
QuickSight::Space quicksight quicksight:R:A:space/% Create~ Describe~ Update~ Delete~
QuickSight::Template quicksight quicksight:R:A:template/% Create~ Describe~ Update~ Delete~
QuickSight::Theme quicksight quicksight:R:A:theme/% Create~ Describe~ Update~ Delete~
QuickSight::Topic quicksight quicksight:R:A:topic/% Create~ Describe~ Update~ Delete~
QuickSight::TopicV2 quicksight  CreateTopic,CreateFolderMembership DescribeTopic,DescribeTopicPermissions UpdateTopic,UpdateTopicPermissions DeleteTopic
QuickSight::VPCConnection quicksight quicksight:R:A:vpcConnection/% Create~ Describe~ Update~ Delete~
RAM::Permission ram ram::A:permission/% Create~ Get~ SetDefault~Version Delete~
RAM::ResourceShare ram ram:R:A:resource-share/% Create~ Get~s Update~ Delete~
RDS::CustomDBEngineVersion rds  Create~ DescribeDBEngineVersions Modify~ Delete~
RDS::DBCluster rds rds:R:A:cluster:% Create~ Describe~s Modify~ Delete~
RDS::DBClusterParameterGroup rds rds:R:A:cluster-pg:% Create~ Describe~s Modify~ Delete~
RDS::DBInstance rds rds:R:A:db:% Create~ Describe~s Modify~ Delete~
RDS::DBParameterGroup rds rds:R:A:pg:% Create~ Describe~s Modify~ Delete~
RDS::DBProxy rds rds:R:A:db-proxy:% Create~ DescribeDBProxies Modify~ Delete~
RDS::DBProxyEndpoint rds rds:R:A:db-proxy-endpoint:% Create~ Describe~s Modify~ Delete~
RDS::DBProxyTargetGroup rds rds:R:A:target-group:% RegisterDBProxyTargets Describe~s Modify~ DeregisterDBProxyTargets
RDS::DBShardGroup rds rds:R:A:shard-group:% Create~ Describe~s Modify~ Delete~
RDS::DBSubnetGroup rds rds:R:A:subgrp:% Create~ Describe~s Modify~ Delete~
RDS::EventSubscription rds rds:R:A:es:% Create~ Describe~s Modify~ Delete~
RDS::GlobalCluster rds rds::A:global-cluster:% Create~ Describe~s Modify~ Delete~
RDS::Integration rds rds:R:A:integration:% Create~ Describe~s Modify~ Delete~
RDS::OptionGroup rds rds:R:A:og:% Create~ Describe~s Modify~ Delete~
RTBFabric::InboundExternalLink rtbfabric  Create~ Get~ TagResource,UntagResource Delete~
RTBFabric::Link rtbfabric  Create~ Get~ Update~ Delete~
RTBFabric::LinkRoutingRule rtbfabric  Create~ Get~ Update~ Delete~
RTBFabric::OutboundExternalLink rtbfabric  Create~ Get~ TagResource,UntagResource Delete~
RTBFabric::RequesterGateway rtbfabric rtbfabric:R:A:gateway/% Create~ Get~ Update~ Delete~
RTBFabric::ResponderGateway rtbfabric rtbfabric:R:A:gateway/% Create~ Get~ Update~ Delete~
RUM::AppMonitor rum rum:R:A:appmonitor/% Create~ Get~ Update~ Delete~
Rbin::Rule rbin rbin:R:A:rule/% Create~ Get~ Update~ Delete~
Redshift::Cluster redshift redshift:R:A:cluster:% Create~ Describe~s Modify~ Delete~
Redshift::ClusterParameterGroup redshift redshift:R:A:parametergroup:% Create~ Describe~s Modify~ Delete~
Redshift::ClusterSubnetGroup redshift redshift:R:A:subnetgroup:% Create~ Describe~s Modify~ Delete~
Redshift::EndpointAccess redshift  Create~ Describe~ Modify~ Delete~
Redshift::EndpointAuthorization redshift  AuthorizeEndpointAccess Describe~ AuthorizeEndpointAccess,RevokeEndpointAccess DeleteEndpointAccess
Redshift::EventSubscription redshift redshift:R:A:eventsubscription:% Create~ Describe~s Modify~ Delete~
Redshift::Integration redshift redshift:R:A:integration:% Create~ Describe~s Modify~ Delete~
Redshift::ScheduledAction redshift  Create~ Describe~s Modify~ Delete~
Redshift::SnapshotSchedule redshift redshift:R:A:snapshotschedule:% Create~ Describe~s Modify~ Delete~
RedshiftServerless::Namespace redshift-serverless redshift-serverless:R:A:namespace/% Create~ Get~ Update~ Delete~
RedshiftServerless::Snapshot redshift-serverless redshift-serverless:R:A:snapshot/% Create~ Get~ Update~ Delete~
RedshiftServerless::Workgroup redshift-serverless redshift-serverless:R:A:workgroup/% Create~ Get~ Update~ Delete~
RefactorSpaces::Application refactor-spaces  Create~ Get~  Delete~
RefactorSpaces::Environment refactor-spaces refactor-spaces:R:A:environment/% Create~ Get~ TagResource,UntagResource Delete~
RefactorSpaces::Route refactor-spaces  Create~ Get~ Update~ Delete~
RefactorSpaces::Service refactor-spaces  Create~ Get~  Delete~
Rekognition::Collection rekognition rekognition:R:A:collection/% Create~ Describe~ TagResource,UntagResource Delete~
Rekognition::Project rekognition  Create~ Describe~s TagResource,UntagResource Delete~
Rekognition::StreamProcessor rekognition rekognition:R:A:streamprocessor/% Create~ Describe~ TagResource,UntagResource Delete~
ResilienceHub::App resiliencehub resiliencehub:R:A:app/% Create~ Describe~ Update~ Delete~
ResilienceHub::ResiliencyPolicy resiliencehub resiliencehub:R:A:resiliency-policy/% Create~ Describe~ Update~ Delete~
ResilienceHubV2::Policy resiliencehub  Create~ Get~ Update~ Delete~
ResilienceHubV2::Service resiliencehub  Create~ Get~ Update~ Delete~
ResilienceHubV2::ServiceFunction resiliencehub  Create~ List~s Update~ Delete~
ResilienceHubV2::System resiliencehub  Create~ Get~ Update~ Delete~
ResilienceHubV2::UserJourney resiliencehub  Create~ Get~ Update~ Delete~
ResourceExplorer2::DefaultViewAssociation resource-explorer-2  AssociateDefaultView GetDefaultView AssociateDefaultView DisassociateDefaultView
ResourceExplorer2::Index resource-explorer-2 resource-explorer-2:R:A:index/% Create~ Get~ Update~Type Delete~
ResourceExplorer2::View resource-explorer-2  Create~ Get~ Update~ Delete~
ResourceGroups::Group resource-groups resource-groups:R:A:group/% Create~ Get~ Update~ Delete~
ResourceGroups::TagSyncTask resource-groups  CreateGroup Get~  DeleteGroup
RoboMaker::Fleet robomaker  Create~ Describe~ TagResource,UntagResource Delete~
RoboMaker::Robot robomaker  Create~ Describe~ TagResource,UntagResource Delete~,Deregister~
RoboMaker::RobotApplication robomaker  Create~ Describe~ Update~ Delete~
RoboMaker::RobotApplicationVersion robomaker  Create~ DescribeRobotApplication  DeleteRobotApplication
RoboMaker::SimulationApplication robomaker  Create~ Describe~ Update~ Delete~
RoboMaker::SimulationApplicationVersion robomaker  Create~ DescribeSimulationApplication  DeleteSimulationApplication
RolesAnywhere::CRL rolesanywhere rolesanywhere:R:A:crl/% ImportCrl,TagResource GetCrl UpdateCrl DeleteCrl
RolesAnywhere::Profile rolesanywhere rolesanywhere:R:A:profile/% Create~ Get~ Update~ Delete~
RolesAnywhere::TrustAnchor rolesanywhere rolesanywhere:R:A:trust-anchor/% Create~ Get~ Update~ Delete~
Route53::CidrCollection route53 route53:::cidrcollection/% Create~ List~s Change~ Delete~
Route53::DNSSEC route53  EnableHostedZone~ Get~  DisableHostedZone~
Route53::HealthCheck route53 route53:::healthcheck/% Create~ Get~ Update~ Delete~
Route53::HostedZone route53 route53:::hostedzone/% Create~ Get~ Update~Comment,Update~Features Delete~
Route53::KeySigningKey route53  Create~ GetDNSSEC Activate~,Deactivate~ Delete~
Route53GlobalResolver::AccessSource route53globalresolver route53globalresolver::A:access-source/% Create~ Get~ Update~ Delete~
Route53GlobalResolver::AccessToken route53globalresolver route53globalresolver::A:access-token/% Create~ Get~ Update~ Delete~
Route53GlobalResolver::DnsView route53globalresolver route53globalresolver::A:dns-view/% CreateDNSView GetDNSView UpdateDNSView DeleteDNSView
Route53GlobalResolver::FirewallDomainList route53globalresolver route53globalresolver::A:firewall-domain-list/% Create~ Get~ UpdateFirewallDomains Delete~
Route53GlobalResolver::FirewallRule route53globalresolver  Create~ Get~ Update~ Delete~
Route53GlobalResolver::GlobalResolver route53globalresolver route53globalresolver::A:global-resolver/% Create~ Get~ Update~ Delete~
Route53GlobalResolver::HostedZoneAssociation route53globalresolver  AssociateHostedZone Get~ Update~ DisassociateHostedZone
Route53Profiles::Profile route53profiles route53profiles:R:A:profile/% Create~ Get~ TagResource,UntagResource Delete~
Route53Profiles::ProfileAssociation route53profiles route53profiles:R:A:profile-association/% AssociateProfile Get~ TagResource,UntagResource DisassociateProfile,UntagResource
Route53Profiles::ProfileResourceAssociation route53profiles  AssociateResourceToProfile Get~ Update~ DisassociateResourceFromProfile
Route53RecoveryControl::Cluster route53-recovery-control-config route53-recovery-control::A:cluster/% Create~ Describe~ Update~ Delete~
Route53RecoveryControl::ControlPanel route53-recovery-control-config route53-recovery-control::A:controlpanel/% Create~ Describe~ Update~ Delete~
Route53RecoveryControl::RoutingControl route53-recovery-control-config  Create~ Describe~ Update~ Delete~
Route53RecoveryControl::SafetyRule route53-recovery-control-config  Create~ Describe~ Update~ Delete~
Route53RecoveryReadiness::Cell route53-recovery-readiness route53-recovery-readiness::A:cell/% Create~ Get~ Update~ Delete~
Route53RecoveryReadiness::ReadinessCheck route53-recovery-readiness route53-recovery-readiness::A:readiness-check/% Create~ Get~ Update~ Delete~
Route53RecoveryReadiness::RecoveryGroup route53-recovery-readiness route53-recovery-readiness::A:recovery-group/% Create~ Get~ Update~ Delete~
Route53RecoveryReadiness::ResourceSet route53-recovery-readiness route53-recovery-readiness::A:resource-set/% Create~ Get~ Update~ Delete~
Route53Resolver::FirewallDomainList route53resolver route53resolver:R:A:firewall-domain-list/% Create~ Get~ UpdateFirewallDomains Delete~
Route53Resolver::FirewallRuleGroup route53resolver route53resolver:R:A:firewall-rule-group/% Create~ Get~ UpdateFirewallRule Delete~
Route53Resolver::FirewallRuleGroupAssociation route53resolver route53resolver:R:A:firewall-rule-group-association/% AssociateFirewallRuleGroup Get~ Update~ DisassociateFirewallRuleGroup,UntagResource
Route53Resolver::OutpostResolver route53resolver route53resolver:R:A:outpost-resolver/% Create~ Get~ Update~ Delete~
Route53Resolver::ResolverConfig route53resolver route53resolver:R:A:resolver-config/% Update~ Get~  Update~
Route53Resolver::ResolverDNSSECConfig route53resolver route53resolver:R:A:resolver-dnssec-config/% UpdateResolverDnssecConfig ListResolverDnssecConfigs  UpdateResolverDnssecConfig
Route53Resolver::ResolverEndpoint route53resolver route53resolver:R:A:resolver-endpoint/% Create~ Get~ Update~ Delete~
Route53Resolver::ResolverQueryLoggingConfig route53resolver route53resolver:R:A:resolver-query-log-config/% CreateResolverQueryLogConfig GetResolverQueryLogConfig,ListResolverQueryLogConfigs  DeleteResolverQueryLogConfig
Route53Resolver::ResolverQueryLoggingConfigAssociation route53resolver  AssociateResolverQueryLogConfig GetResolverQueryLogConfigAssociation  DisassociateResolverQueryLogConfig
Route53Resolver::ResolverRule route53resolver route53resolver:R:A:resolver-rule/% Create~ Get~ Update~ Delete~
Route53Resolver::ResolverRuleAssociation route53resolver  AssociateResolverRule Get~  DisassociateResolverRule
S3::AccessGrant s3 s3:R:A:access-grants/default/grant/% Create~ Get~ TagResource,UntagResource Delete~
S3::AccessGrantsInstance s3  Create~ Get~ TagResource,UntagResource Delete~
S3::AccessGrantsLocation s3 s3:R:A:access-grants/default/location/% Create~ Get~ Update~ Delete~
S3::AccessPoint s3 s3:R:A:accesspoint/% Create~ Get~ Put~Policy,Put~PublicAccessBlock Delete~
S3::Bucket s3 s3:::% Create~ List~ Put~Acl,Put~Tagging,Put~CORS,Put~Notification,Put~Replication,Put~Website,Put~PublicAccessBlock,Put~OwnershipControls,Put~Logging,Put~Versioning,Put~ObjectLockConfiguration Delete~
S3::BucketPolicy s3  Put~ Get~ Put~ Delete~
S3::MultiRegionAccessPoint s3 s3::A:accesspoint/% Create~ Get~  Delete~
S3::MultiRegionAccessPointPolicy s3  Put~ Get~ Put~ Put~
S3::StorageLens s3 s3:R:A:storage-lens/% Put~Configuration,Put~ConfigurationTagging Get~Configuration,Get~ConfigurationTagging Put~Configuration,Put~ConfigurationTagging Delete~Configuration,Delete~ConfigurationTagging
S3::StorageLensGroup s3 s3:R:A:storage-lens-group/% Create~ Get~ Update~ Delete~
S3Express::AccessPoint s3express s3express:R:A:accesspoint/% Create~ Get~ Put~Policy,Put~Scope Delete~
S3Express::BucketPolicy s3express  Put~ Get~ Put~ Delete~
S3Express::DirectoryBucket s3express s3express:R:A:bucket/% CreateBucket ListAllMy~s PutEncryptionConfiguration,PutLifecycleConfiguration,PutMetricsConfiguration,PutInventoryConfiguration DeleteBucket
S3Files::AccessPoint s3files  Create~ Get~ TagResource,UntagResource Delete~
S3Files::FileSystem s3files s3files:R:A:file-system/% Create~ Get~ PutSynchronizationConfiguration Delete~
S3Files::FileSystemPolicy s3files  Put~ Get~ Put~ Delete~
S3Files::MountTarget s3files  Create~ Get~ Update~ Delete~
S3ObjectLambda::AccessPoint s3 s3-object-lambda:R:A:accesspoint/% Create~ForObjectLambda Get~ForObjectLambda,Get~PolicyStatusForObjectLambda,Get~ConfigurationForObjectLambda Put~ConfigurationForObjectLambda Delete~ForObjectLambda
S3ObjectLambda::AccessPointPolicy s3  Put~ForObjectLambda Get~ForObjectLambda Put~ForObjectLambda Delete~ForObjectLambda
S3Outposts::AccessPoint s3-outposts  Create~ Get~ Put~Policy Delete~
S3Outposts::Bucket s3-outposts  Create~ Get~ Put~Tagging Delete~
S3Outposts::BucketPolicy s3-outposts  Put~ Get~ Put~ Delete~
S3Outposts::Endpoint s3-outposts  Create~ List~s  Delete~
S3Tables::Namespace s3tables  Create~ Get~  Delete~
S3Tables::Table s3tables  Create~ Get~ Put~MaintenanceConfiguration Delete~
S3Tables::TableBucket s3tables s3tables:R:A:bucket/% Create~ Get~ Put~MaintenanceConfiguration,Put~MetricsConfiguration,Put~Encryption,Put~StorageClass,Put~Replication Delete~
S3Tables::TableBucketPolicy s3tables  Put~ Get~ Put~ Delete~
S3Tables::TablePolicy s3tables  Put~ Get~ Put~ Delete~
S3Vectors::Index s3vectors  Create~ Get~ TagResource,UntagResource Delete~
S3Vectors::VectorBucket s3vectors s3vectors:R:A:bucket/% Create~ Get~ TagResource,UntagResource Delete~
S3Vectors::VectorBucketPolicy s3vectors  Put~ Get~ Put~ Delete~
SCN::Dataset scn  CreateDataLake~ GetDataLake~ UpdateDataLake~ DeleteDataLake~
SCN::Namespace scn  CreateDataLake~ GetDataLake~ UpdateDataLake~ DeleteDataLake~
SES::ConfigurationSet ses ses:R:A:configuration-set/% Create~ Get~,Describe~ Put~TrackingOptions,Put~DeliveryOptions,Put~ReputationOptions,Put~SendingOptions,Put~SuppressionOptions,Put~VdmOptions,Put~ArchivingOptions Delete~
SES::ConfigurationSetEventDestination ses  Create~ Get~s Update~ Delete~
SES::ContactList ses ses:R:A:contact-list/% Create~ Get~ Update~ Delete~
SES::CustomVerificationEmailTemplate ses ses:R:A:custom-verification-email-template/% Create~ Get~ Update~ Delete~
SES::DedicatedIpPool ses ses:R:A:dedicated-ip-pool/% Create~ Get~ Put~ScalingAttributes Delete~
SES::EmailIdentity ses ses:R:A:identity/% Create~ Get~ Put~MailFromAttributes,Put~FeedbackAttributes,Put~ConfigurationSetAttributes,Put~DkimSigningAttributes,Put~DkimAttributes Delete~
SES::MailManagerAddonInstance ses ses:R:A:addon-instance/% CreateAddonInstance GetAddonInstance TagResource,UntagResource DeleteAddonInstance
SES::MailManagerAddonSubscription ses ses:R:A:addon-subscription/% CreateAddonSubscription GetAddonSubscription TagResource,UntagResource DeleteAddonSubscription
SES::MailManagerAddressList ses ses:R:A:mailmanager-address-list/% CreateAddressList GetAddressList TagResource,UntagResource DeleteAddressList
SES::MailManagerArchive ses ses:R:A:mailmanager-archive/% CreateArchive GetArchive UpdateArchive DeleteArchive
SES::MailManagerIngressPoint ses ses:R:A:mailmanager-ingress-point/% CreateIngressPoint GetIngressPoint UpdateIngressPoint DeleteIngressPoint
SES::MailManagerRelay ses ses:R:A:mailmanager-smtp-relay/% CreateRelay GetRelay UpdateRelay DeleteRelay
SES::MailManagerRuleSet ses ses:R:A:mailmanager-rule-set/% CreateRuleSet GetRuleSet UpdateRuleSet DeleteRuleSet
SES::MailManagerTrafficPolicy ses ses:R:A:mailmanager-traffic-policy/% CreateTrafficPolicy GetTrafficPolicy UpdateTrafficPolicy DeleteTrafficPolicy
SES::MultiRegionEndpoint ses ses:R:A:multi-region-endpoint/% Create~ Get~ TagResource,UntagResource Delete~
SES::Template ses ses:R:A:template/% Create~ Get~ Update~ Delete~
SES::Tenant ses  Create~ Get~ Create~ResourceAssociation,Delete~ResourceAssociation Delete~
SES::VdmAttributes ses  PutAccount~ GetAccount PutAccount~ PutAccount~
SMSVOICE::ConfigurationSet sms-voice sms-voice:R:A:configuration-set/% Create~ Describe~s UpdateEventDestination Delete~
SMSVOICE::OptOutList sms-voice sms-voice:R:A:opt-out-list/% Create~ Describe~s UntagResource,TagResource Delete~
SMSVOICE::PhoneNumber sms-voice sms-voice:R:A:phone-number/% PutKeyword Describe~s Update~ Release~
SMSVOICE::Pool sms-voice sms-voice:R:A:pool/% Create~ Describe~s Update~ Delete~
SMSVOICE::ProtectConfiguration sms-voice sms-voice:R:A:protect-configuration/% Create~ Describe~s Update~ Delete~
SMSVOICE::Registration sms-voice sms-voice:R:A:registration/% Create~ Describe~s TagResource,UntagResource Delete~
SMSVOICE::ResourcePolicy sms-voice  Put~ Get~ Put~ Delete~
SMSVOICE::SenderId sms-voice  Request~,Update~ Describe~s Update~ Release~
SNS::Subscription sns  Subscribe Get~Attributes Set~Attributes Unsubscribe
SNS::Topic sns sns:R:A:% Create~ Get~Attributes,ListSubscriptionsBy~ Set~Attributes Delete~
SNS::TopicInlinePolicy sns  SetTopicAttributes GetTopicAttributes SetTopicAttributes SetTopicAttributes
SQS::Queue sqs sqs:R:A:% Create~ Get~Attributes Set~Attributes Delete~
SQS::QueueInlinePolicy sqs  SetQueueAttributes GetQueueAttributes,GetQueueUrl SetQueueAttributes SetQueueAttributes
SSM::Association ssm ssm:R:A:association/% Create~ Describe~ Update~ Delete~
SSM::Document ssm ssm:R:A:document/% Create~ Describe~,Get~ Update~ Delete~
SSM::MaintenanceWindow ssm ssm:R:A:maintenancewindow/% Create~ Get~ Update~ Delete~
SSM::MaintenanceWindowTarget ssm ssm:R:A:windowtarget/% RegisterTargetWithMaintenanceWindow Describe~s Update~ DeregisterTargetFromMaintenanceWindow
SSM::MaintenanceWindowTask ssm ssm:R:A:windowtask/% RegisterTaskWithMaintenanceWindow Get~ Update~ DeregisterTaskFromMaintenanceWindow
SSM::OpsItem ssm ssm:R:A:opsitem/% Create~ Get~ Update~ Delete~
SSM::Parameter ssm ssm:R:A:parameter/% Put~ Get~s Put~ Delete~
SSM::PatchBaseline ssm ssm:R:A:patchbaseline/% Create~ Get~ Update~ Delete~
SSM::ResourceDataSync ssm ssm:R:A:resource-data-sync/% Create~ List~ Update~ Delete~
SSM::ResourcePolicy ssm  Put~ GetResourcePolicies Put~ Delete~
SSM::ServiceSetting ssm ssm:R:A:servicesetting/% Update~ Get~ Update~ Reset~
SSMContacts::Contact ssm-contacts ssm-contacts:R:A:contact/% Create~ Get~ Update~ Delete~
SSMContacts::ContactChannel ssm-contacts  Create~ Get~ Update~ Delete~
SSMContacts::Plan ssm-contacts  AssociateContact GetContact UpdateContact UpdateContact,AssociateContact
SSMContacts::Rotation ssm-contacts ssm-contacts:R:A:rotation/% Create~ Get~ Update~ Delete~
SSMGuiConnect::Preferences ssm-guiconnect  UpdateConnectionRecording~ GetConnectionRecording~ UpdateConnectionRecording~ DeleteConnectionRecording~
SSMIncidents::ReplicationSet ssm-incidents ssm-incidents::A:replication-set/% Create~ List~s,Get~ Update~ Delete~
SSMIncidents::ResponsePlan ssm-incidents ssm-incidents::A:response-plan/% Create~ Get~ Update~ Delete~
SSMQuickSetup::ConfigurationManager ssm-quicksetup ssm-quicksetup:R:A:configuration-manager/% Create~ Get~ Update~ Delete~
SSMQuickSetup::LifecycleAutomation ssm  CreateAssociation DescribeAssociation UpdateAssociation DeleteAssociation
SSO::Application sso  Create~ Describe~ Update~ Delete~
SSO::ApplicationAssignment sso  Create~ Describe~  Delete~
SSO::Assignment sso  CreateAccount~ ListAccount~s  DeleteAccount~
SSO::Instance sso sso:::instance/% Create~ Describe~ Update~ Delete~
SSO::InstanceAccessControlAttributeConfiguration sso  Create~ Describe~ Update~ Delete~
SSO::PermissionSet sso  Create~ Describe~ Update~ Delete~
SageMaker::Action sagemaker sagemaker:R:A:action/% Create~ Describe~ Update~ Delete~
SageMaker::Algorithm sagemaker sagemaker:R:A:algorithm/% Create~ Describe~  Delete~
SageMaker::App sagemaker  Create~ Describe~  Delete~
SageMaker::AppImageConfig sagemaker sagemaker:R:A:app-image-config/% Create~ Describe~ Update~ Delete~
SageMaker::Cluster sagemaker sagemaker:R:A:cluster/% Create~ Describe~ Update~ Delete~
SageMaker::Context sagemaker sagemaker:R:A:context/% Create~ Describe~ Update~ Delete~
SageMaker::DataQualityJobDefinition sagemaker sagemaker:R:A:data-quality-job-definition/% Create~ Describe~  Delete~
SageMaker::Device sagemaker  Register~s Describe~ Update~s Deregister~s
SageMaker::DeviceFleet sagemaker sagemaker:R:A:device-fleet/% Create~ Describe~ Update~ Delete~
SageMaker::Domain sagemaker sagemaker:R:A:domain/% Create~ Describe~ Update~ Delete~
SageMaker::Endpoint sagemaker sagemaker:R:A:endpoint/% Create~ Describe~ Update~ Delete~
SageMaker::Experiment sagemaker sagemaker:R:A:experiment/% Create~ Describe~ Update~ Delete~
SageMaker::ExperimentTrialComponent sagemaker sagemaker:R:A:experiment-trial-component/% CreateTrialComponent DescribeTrialComponent UpdateTrialComponent DeleteTrialComponent
SageMaker::FeatureGroup sagemaker sagemaker:R:A:feature-group/% Create~ Describe~ Update~ Delete~
SageMaker::Hub sagemaker sagemaker:R:A:hub/% Create~ Describe~ Update~ Delete~
SageMaker::Image sagemaker sagemaker:R:A:image/% Create~ Describe~ Update~ Delete~
SageMaker::ImageVersion sagemaker  Create~ Describe~ Update~ Delete~
SageMaker::InferenceComponent sagemaker sagemaker:R:A:inference-component/% Create~ Describe~ Update~ Delete~
SageMaker::InferenceExperiment sagemaker sagemaker:R:A:inference-experiment/% Create~ Describe~ Update~ Delete~
SageMaker::MlflowApp sagemaker sagemaker:R:A:mlflow-app/% Create~ Describe~ Update~ Delete~
SageMaker::MlflowTrackingServer sagemaker sagemaker:R:A:mlflow-tracking-server/% Create~ Describe~ Update~ Delete~
SageMaker::Model sagemaker sagemaker:R:A:model/% Create~ Describe~  Delete~
SageMaker::ModelBiasJobDefinition sagemaker sagemaker:R:A:model-bias-job-definition/% Create~ Describe~  Delete~
SageMaker::ModelCard sagemaker sagemaker:R:A:model-card/% Create~ Describe~ Update~ Delete~
SageMaker::ModelExplainabilityJobDefinition sagemaker sagemaker:R:A:model-explainability-job-definition/% Create~ Describe~  Delete~
SageMaker::ModelPackage sagemaker sagemaker:R:A:model-package/% Create~ Describe~ Update~ Delete~
SageMaker::ModelPackageGroup sagemaker sagemaker:R:A:model-package-group/% Create~ Describe~ Put~Policy Delete~
SageMaker::ModelQualityJobDefinition sagemaker sagemaker:R:A:model-quality-job-definition/% Create~ Describe~  Delete~
SageMaker::MonitoringSchedule sagemaker sagemaker:R:A:monitoring-schedule/% Create~ Describe~ Update~ Delete~
SageMaker::PartnerApp sagemaker sagemaker:R:A:partner-app/% Create~ Describe~ Update~ Delete~
SageMaker::Pipeline sagemaker sagemaker:R:A:pipeline/% Create~ Describe~ Update~ Delete~
SageMaker::ProcessingJob sagemaker sagemaker:R:A:processing-job/% Create~ Describe~  Delete~
SageMaker::Project sagemaker sagemaker:R:A:project/% Create~ Describe~  Delete~
SageMaker::Space sagemaker  Create~ Describe~ Update~ Delete~
SageMaker::StudioLifecycleConfig sagemaker sagemaker:R:A:studio-lifecycle-config/% Create~ Describe~  Delete~
SageMaker::TrialComponent sagemaker sagemaker:R:A:experiment-trial-component/% Create~ Describe~ Update~ Delete~
SageMaker::UserProfile sagemaker  Create~ Describe~ Update~ Delete~
Scheduler::Schedule scheduler  Create~ Get~ Update~ Delete~
Scheduler::ScheduleGroup scheduler scheduler:R:A:schedule-group/% Create~ Get~ TagResource,UntagResource Delete~
SecretsManager::ResourcePolicy secretsmanager  Put~ Get~ Put~ Delete~
SecretsManager::RotationSchedule secretsmanager  RotateSecret DescribeSecret RotateSecret CancelRotateSecret
SecretsManager::Secret secretsmanager secretsmanager:R:A:secret:% Create~ Describe~ Update~ Delete~
SecretsManager::SecretTargetAttachment secretsmanager  PutSecretValue GetSecretValue PutSecretValue PutSecretValue
SecurityAgent::AgentSpace securityagent securityagent:R:A:agent-space/% Create~ ListIntegratedResources Update~ Delete~
SecurityAgent::Application securityagent securityagent:R:A:application/% Create~ Get~ Update~ Delete~
SecurityAgent::Pentest securityagent  Create~ BatchGet~s Update~ BatchGet~s,BatchDelete~s
SecurityAgent::SecurityRequirementPack securityagent securityagent:R:A:security-requirement-pack/% Create~ Get~ Update~ Delete~
SecurityAgent::TargetDomain securityagent securityagent:R:A:target-domain/% Create~ BatchGet~s Update~ Delete~
SecurityHub::AggregatorV2 securityhub securityhub:R:A:aggregatorv2/% Create~ Get~ Update~ Delete~
SecurityHub::AutomationRule securityhub securityhub:R:A:automation-rule/% Create~ List~s BatchUpdate~s BatchDelete~s,BatchGet~s
SecurityHub::AutomationRuleV2 securityhub securityhub:R:A:automation-rulev2/% Create~ Get~ Update~ Delete~
SecurityHub::ConfigurationPolicy securityhub securityhub:R:A:configuration-policy/% Create~ Get~ Update~ Delete~
SecurityHub::Connector securityhub securityhub:R:A:connector/% Create~ Get~ Update~ Delete~
SecurityHub::ConnectorV2 securityhub securityhub:R:A:connectorv2/% Create~ Get~ Update~ Delete~
SecurityHub::DelegatedAdmin securityhub  EnableOrganizationAdminAccount ListOrganizationAdminAccounts  DisableOrganizationAdminAccount
SecurityHub::FindingAggregator securityhub securityhub:R:A:finding-aggregator/% Create~ Get~ Update~ Delete~
SecurityHub::Hub securityhub  EnableSecurity~,UpdateSecurity~Configuration Describe~ UpdateSecurity~Configuration DisableSecurity~
SecurityHub::HubV2 securityhub securityhub:R:A:hubv2/% EnableSecurity~ DescribeSecurity~ TagResource,UntagResource DisableSecurity~
SecurityHub::Insight securityhub  Create~ Get~s Update~ Delete~
SecurityHub::OrganizationConfiguration securityhub  Update~ Describe~ Update~ Update~
SecurityHub::PolicyAssociation securityhub  StartConfiguration~ GetConfiguration~ StartConfiguration~ StartConfigurationPolicyDisassociation
SecurityHub::ProductSubscription securityhub  EnableImportFindingsForProduct ListEnabledProductsForImport  DisableImportFindingsForProduct
SecurityHub::SecurityControl securityhub  BatchGet~s,Update~ DescribeStandardsControls Update~ BatchGet~s,Update~
SecurityHub::Standard securityhub  BatchEnable~s,Update~sControl GetEnabled~s,Describe~sControls Update~sControl BatchDisable~s
SecurityLake::AwsLogSource securitylake  Create~ ListLogSources Create~,Delete~ Delete~
SecurityLake::DataLake securitylake  Create~  Update~ Delete~
SecurityLake::Subscriber securitylake securitylake:R:A:subscriber/% Create~ Get~ Update~ Delete~
SecurityLake::SubscriberNotification securitylake  Create~ GetSubscriber Update~ Delete~
ServiceCatalog::AcceptedPortfolioShare servicecatalog  AcceptPortfolioShare List~s  RejectPortfolioShare
ServiceCatalog::CloudFormationProduct servicecatalog catalog:R:A:product/% CreateProvisioningArtifact,CreateProduct DescribeProductAsAdmin,DescribeProvisioningArtifact,ListProvisioningArtifacts UpdateProduct,UpdateProvisioningArtifact DeleteProduct
ServiceCatalog::CloudFormationProvisionedProduct servicecatalog catalog:R:A:product/% provisionProduct describeProvisionedProduct updateProvisionedProduct terminateProvisionedProduct,describeRecord
ServiceCatalog::LaunchNotificationConstraint servicecatalog  CreateConstraint DescribeConstraint UpdateConstraint DeleteConstraint
ServiceCatalog::LaunchRoleConstraint servicecatalog  CreateConstraint DescribeConstraint UpdateConstraint DeleteConstraint
ServiceCatalog::LaunchTemplateConstraint servicecatalog  CreateConstraint DescribeConstraint UpdateConstraint DeleteConstraint
ServiceCatalog::Portfolio servicecatalog catalog:R:A:portfolio/% Create~ Describe~ Update~ Delete~
ServiceCatalog::PortfolioPrincipalAssociation servicecatalog  AssociatePrincipalWithPortfolio ListPrincipalsForPortfolio  DisassociatePrincipalFromPortfolio
ServiceCatalog::PortfolioProductAssociation servicecatalog  AssociateProductWithPortfolio ListPortfoliosForProduct  DisassociateProductFromPortfolio
ServiceCatalog::PortfolioShare servicecatalog  Create~ Describe~s Update~ Delete~
ServiceCatalog::ResourceUpdateConstraint servicecatalog  CreateConstraint DescribeConstraint UpdateConstraint DeleteConstraint
ServiceCatalog::ServiceAction servicecatalog  Create~ Describe~ Update~ Delete~
ServiceCatalog::ServiceActionAssociation servicecatalog  AssociateServiceActionWithProvisioningArtifact ListServiceActionsForProvisioningArtifact  DisassociateServiceActionFromProvisioningArtifact
ServiceCatalog::StackSetConstraint servicecatalog  CreateConstraint DescribeConstraint UpdateConstraint DeleteConstraint
ServiceCatalog::TagOption servicecatalog  Create~ Describe~ Update~ Delete~
ServiceCatalog::TagOptionAssociation servicecatalog  AssociateTagOptionWithResource ListResourcesForTagOption  DisassociateTagOptionFromResource
ServiceCatalogAppRegistry::Application servicecatalog servicecatalog:R:A:/applications/% Create~ Get~ Update~ Delete~
ServiceCatalogAppRegistry::AttributeGroup servicecatalog servicecatalog:R:A:/attribute-groups/% Create~ Get~ Update~ Delete~
ServiceCatalogAppRegistry::AttributeGroupAssociation servicecatalog  AssociateAttributeGroup ListAssociatedAttributeGroups  DisassociateAttributeGroup
ServiceCatalogAppRegistry::ResourceAssociation servicecatalog  AssociateResource ListAssociatedResources  DisassociateResource
ServiceDiscovery::Service servicediscovery servicediscovery:R:A:service/% Create~ Get~ Update~ Delete~
Shield::DRTAccess shield  AssociateDRTLogBucket,AssociateDRTRole Describe~ AssociateDRTLogBucket,AssociateDRTRole,DisassociateDRTLogBucket,DisassociateDRTRole DisassociateDRTLogBucket,DisassociateDRTRole
Shield::ProactiveEngagement shield  Associate~Details DescribeSubscription,DescribeEmergencyContactSettings UpdateEmergencyContactSettings Disable~
Shield::Protection shield shield::A:protection/% Create~ Describe~ UpdateApplicationLayerAutomaticResponse Delete~
Shield::ProtectionGroup shield shield::A:protection-group/% Create~ Describe~ Update~ Delete~
Signer::ProfilePermission signer  Add~ List~s  Remove~
Signer::SigningProfile signer signer:R:A:/signing-profiles/% Put~ Get~ TagResource,UntagResource Cancel~
SimSpaceWeaver::Simulation simspaceweaver simspaceweaver:R:A:simulation/% Start~ Describe~ Start~,Stop~,Delete~ Delete~
StepFunctions::Activity states states:R:A:activity:% Create~ Describe~ TagResource,UntagResource Delete~
StepFunctions::StateMachine states states:R:A:stateMachine:% Create~ Describe~ Update~ Delete~
StepFunctions::StateMachineAlias states  Create~ Describe~ Update~ Delete~
StepFunctions::StateMachineVersion states  Publish~ DescribeStateMachine  Delete~
StorageGateway::TapePool storagegateway storagegateway:R:A:tapepool/% Create~ List~s AddTagsToResource,RemoveTagsFromResource Delete~
SupportApp::AccountAlias supportapp  Put~ Get~ Put~ Delete~
SupportApp::SlackChannelConfiguration supportapp  Create~ List~s Update~ Delete~
SupportApp::SlackWorkspaceConfiguration supportapp  RegisterSlackWorkspaceForOrganization List~s RegisterSlackWorkspaceForOrganization Delete~
Synthetics::Canary synthetics synthetics:R:A:canary:% Create~ Get~ Update~ Delete~
Synthetics::Group synthetics synthetics:R:A:group:% Create~ Get~ AssociateResource,DisassociateResource,TagResource,UntagResource Delete~
SystemsManagerSAP::Application ssm-sap  Register~ Get~ TagResource,UntagResource Deregister~
Timestream::Database timestream timestream:R:A:database/% Create~ Describe~ Update~ Delete~
Timestream::InfluxDBCluster timestream-influxdb timestream-influxdb:R:A:db-cluster/% CreateDbInstance,CreateDbCluster GetDbCluster UpdateDbInstance,UpdateDbCluster DeleteDbInstance,DeleteDbCluster
Timestream::InfluxDBInstance timestream-influxdb timestream-influxdb:R:A:db-instance/% CreateDbInstance GetDbInstance UpdateDbInstance DeleteDbInstance
Timestream::ScheduledQuery timestream timestream:R:A:scheduled-query/% Create~ Describe~ Update~ Delete~
Timestream::Table timestream  Create~ Describe~ Update~ Delete~
Transcribe::VocabularyFilter transcribe transcribe:R:A:vocabulary-filter/% Create~ Get~ Update~ Delete~
Transfer::Agreement transfer  Create~ Describe~ Update~ Delete~
Transfer::Certificate transfer transfer:R:A:certificate/% Import~ Describe~ Update~ Delete~
Transfer::Connector transfer transfer:R:A:connector/% Create~ Describe~ Update~ Delete~
Transfer::Profile transfer transfer:R:A:profile/% Create~ Describe~ Update~ Delete~
Transfer::Server transfer transfer:R:A:server/% Create~ Describe~ Update~ Delete~
Transfer::User transfer  Create~ Describe~ Update~ Delete~
Transfer::WebApp transfer transfer:R:A:webapp/% Create~ Describe~ Update~ Delete~
Transfer::Workflow transfer transfer:R:A:workflow/% Create~ Describe~ UnTagResource,TagResource Delete~
UXC::AccountCustomization uxc  Update~s Get~s Update~s Update~s
VerifiedPermissions::IdentitySource verifiedpermissions  Create~ Get~ Update~ Delete~
VerifiedPermissions::Policy verifiedpermissions  Create~ Get~ Update~ Delete~
VerifiedPermissions::PolicyStore verifiedpermissions verifiedpermissions::A:policy-store/% Create~ Get~ Update~ Delete~
VerifiedPermissions::PolicyStoreAlias verifiedpermissions verifiedpermissions:R:A:policy-store-alias/% Create~ Get~  Delete~
VerifiedPermissions::PolicyTemplate verifiedpermissions  Create~ Get~ Update~ Delete~
VoiceID::Domain voiceid voiceid:R:A:domain/% Create~ Describe~ Update~ Delete~
VpcLattice::AccessLogSubscription vpc-lattice vpc-lattice:R:A:accesslogsubscription/% Create~ Get~ Update~ Delete~
VpcLattice::AuthPolicy vpc-lattice  Put~ Get~ Put~ Delete~
VpcLattice::DomainVerification vpc-lattice vpc-lattice:R:A:domainverification/% Start~ Get~ Start~ Delete~
VpcLattice::Listener vpc-lattice  Create~ Get~ Update~ Delete~
VpcLattice::ResourceConfiguration vpc-lattice vpc-lattice:R:A:resourceconfiguration/% Create~ Get~ Update~ Delete~
VpcLattice::ResourceGateway vpc-lattice vpc-lattice:R:A:resourcegateway/% Create~ Get~ Update~ Delete~
VpcLattice::ResourcePolicy vpc-lattice  Put~ Get~ Put~ Delete~
VpcLattice::Rule vpc-lattice  Create~ Get~ Update~ Delete~
VpcLattice::Service vpc-lattice vpc-lattice:R:A:service/% Create~ Get~ Update~ Delete~
VpcLattice::ServiceNetwork vpc-lattice vpc-lattice:R:A:servicenetwork/% Create~ Get~ Update~ Delete~
VpcLattice::ServiceNetworkResourceAssociation vpc-lattice vpc-lattice:R:A:servicenetworkresourceassociation/% Create~ Get~ TagResource,UntagResource Delete~
VpcLattice::ServiceNetworkServiceAssociation vpc-lattice vpc-lattice:R:A:servicenetworkserviceassociation/% Create~ Get~ TagResource,UntagResource Delete~
VpcLattice::ServiceNetworkVpcAssociation vpc-lattice vpc-lattice:R:A:servicenetworkvpcassociation/% Create~ Get~ Update~ Delete~
VpcLattice::TargetGroup vpc-lattice vpc-lattice:R:A:targetgroup/% Create~ Get~ Update~ Delete~
WAFv2::IPSet wafv2  Create~ Get~ Update~ Delete~
WAFv2::LoggingConfiguration wafv2  Put~ Get~ Put~ Delete~
WAFv2::RegexPatternSet wafv2  Create~ Get~ Update~ Delete~
WAFv2::RuleGroup wafv2  Create~ Get~ Update~ Delete~
WAFv2::WebACL wafv2  Create~ Get~ Update~ Delete~
WAFv2::WebACLAssociation wafv2  PutPermissionPolicy GetWebACLForResource,GetWebACL AssociateWebACL,DisassociateWebACL AssociateWebACL,DisassociateWebACL,PutPermissionPolicy
WellArchitected::Lens wellarchitected wellarchitected:R:A:lens/% Create~Version Get~ TagResource,UntagResource Delete~
WellArchitected::Profile wellarchitected wellarchitected:R:A:profile/% Create~ Get~ Update~ Delete~
WellArchitected::ReviewTemplate wellarchitected wellarchitected:R:A:review-template/% Create~ Get~ Update~ Delete~
Wisdom::AIAgent wisdom  Create~ Get~ Update~ Delete~
Wisdom::AIAgentVersion wisdom  Create~ Get~  Delete~
Wisdom::AIGuardrail wisdom  Create~ Get~ Update~ Delete~
Wisdom::AIGuardrailVersion wisdom  Create~ Get~  Delete~
Wisdom::AIPrompt wisdom  Create~ Get~ Update~ Delete~
Wisdom::AIPromptVersion wisdom  Create~ Get~  Delete~
Wisdom::Assistant wisdom wisdom:R:A:assistant/% Create~ Get~  Delete~
Wisdom::AssistantAssociation wisdom  Create~ Get~  Delete~
Wisdom::KnowledgeBase wisdom wisdom:R:A:knowledge-base/% Create~ Get~  Delete~
Wisdom::MessageTemplate wisdom  Create~ Get~ Update~ Delete~
Wisdom::MessageTemplateVersion wisdom  Create~ GetMessageTemplate Create~ DeleteMessageTemplate
Wisdom::QuickResponse wisdom  Create~ Get~ Update~ Delete~
WorkSpaces::ConnectionAlias workspaces workspaces:R:A:connectionalias/% Create~ Describe~es  Delete~
WorkSpaces::Workspace workspaces workspaces:R:A:workspace/% Create~s Describe~s Modify~Properties Terminate~s
WorkSpaces::WorkspaceIpGroup workspaces workspaces:R:A:workspaceipgroup/% CreateIpGroup DescribeIpGroups UpdateRulesOfIpGroup DeleteIpGroup
WorkSpaces::WorkspacesPool workspaces workspaces:R:A:workspacespool/% Create~ Describe~s Update~ Terminate~
WorkSpacesThinClient::Environment thinclient thinclient:R:A:environment/% Create~ Get~ Update~ Delete~
WorkSpacesWeb::BrowserSettings workspaces-web workspaces-web:R:A:browserSettings/% Create~ Get~,List~ Update~ Delete~
WorkSpacesWeb::DataProtectionSettings workspaces-web workspaces-web:R:A:dataProtectionSettings/% Create~ Get~,List~ Update~ Delete~
WorkSpacesWeb::IdentityProvider workspaces-web  Create~ Get~,List~s Update~ Delete~
WorkSpacesWeb::IpAccessSettings workspaces-web workspaces-web:R:A:ipAccessSettings/% Create~ Get~,List~ Update~ Delete~
WorkSpacesWeb::NetworkSettings workspaces-web workspaces-web:R:A:networkSettings/% Create~ Get~ Update~ Delete~
WorkSpacesWeb::Portal workspaces-web workspaces-web:R:A:portal/% Create~  Update~ Delete~
WorkSpacesWeb::SessionLogger workspaces-web workspaces-web:R:A:sessionLogger/% Create~ Get~ Update~ Delete~
WorkSpacesWeb::TrustStore workspaces-web workspaces-web:R:A:trustStore/% Create~ Get~ Update~ Delete~
WorkSpacesWeb::UserAccessLoggingSettings workspaces-web workspaces-web:R:A:userAccessLoggingSettings/% Create~ Get~ Update~ Delete~
WorkSpacesWeb::UserSettings workspaces-web workspaces-web:R:A:userSettings/% Create~ Get~ Update~ Delete~
WorkspacesInstances::Volume workspaces-instances  Create~   Delete~
WorkspacesInstances::VolumeAssociation workspaces-instances  AssociateVolume GetWorkspaceInstance  DisassociateVolume
WorkspacesInstances::WorkspaceInstance workspaces-instances workspaces-instances:R:A:workspaceinstance/% Create~ Get~ TagResource,UntagResource Delete~
XRay::Group xray  Create~ Get~ Update~ Delete~
XRay::ResourcePolicy xray  Put~ ListResourcePolicies Put~ Delete~
XRay::SamplingRule xray xray:R:A:sampling-rule/% Create~ Get~s Update~ Delete~
XRay::TransactionSearchConfig xray  UpdateIndexingRule,UpdateTraceSegmentDestination GetTraceSegmentDestination,GetIndexingRules UpdateIndexingRule UpdateTraceSegmentDestination,UpdateIndexingRule
`;
