Description: A function and its role, to try Unwedge on
Parameters:
  Memory:
    Type: Number
    Default: 128
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: lambda.amazonaws.com }
            Action: sts:AssumeRole
  Worker:
    Type: AWS::Lambda::Function
    Properties:
      FunctionName: orders-worker
      Runtime: nodejs22.x
      Handler: index.handler
      MemorySize: !Ref Memory
      Role: !GetAtt Role.Arn
      Code:
        ZipFile: exports.handler = async () => 'ok';
